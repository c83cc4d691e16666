"""Exercises on the site and in print."""

import json
from typing import Any, NamedTuple

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective

from ..exercises.exercise import PREDICT
from . import contents
from .runnable import code_tools
from .templating import TEMPLATES
from .wrapping import paper, tag, web, wrap, wrapper

TYPING_PAGE = "chapters/typing"
TYPED_INPUT = """<input type="text" id="answer-{name}" autocomplete="off" autocapitalize="none"
 autocorrect="off" spellcheck="false" aria-labelledby="title-{name} instructions-{name}">"""
CHECK_BUTTON = '<button type="submit" disabled>Check</button>'
VERDICT = """<div class="exercise-preview"></div>
<div class="exercise-verdict" role="status"></div>
<noscript>Marking needs JavaScript. The solution is below.</noscript>"""
DONE_BOX = """<label class="exercise-done"><input type="checkbox" autocomplete="off" disabled>
 I have solved this</label>"""
TICK = '<span class="exercise-tick" hidden>✓ solved</span>'


class Entry(NamedTuple):
    name: str
    number: str
    title: nodes.inline
    difficulty: str

    @property
    def label(self) -> str:
        return f"{'Prediction' if self.difficulty == PREDICT else 'Exercise'} {self.number}"


def _entries(env: BuildEnvironment) -> dict[str, list[Entry]]:
    """Each page's exercises. The environment keeps them between builds."""
    return vars(env).setdefault("logitlab_exercises", {})


def exercises_on(env: BuildEnvironment, docname: str) -> list[Entry]:
    return _entries(env).get(docname, [])


class ExerciseRecord(SphinxDirective):
    """Lay out the record that an Exercise displays in the book's build."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        record = json.loads("".join(self.content))
        name, entry = record["name"], self._enter(record)
        number, is_prediction = entry.label, entry.difficulty == PREDICT
        heading = wrap(
            wrap(
                nodes.Text(number), html=tag("a", href=f"#exercise-{name}"), latex=("", r"\quad ")
            ),
            wrap(entry.title.deepcopy(), html=tag("span", id=f"title-{name}"), latex=("", "}")),
            wrap(
                nodes.Text(entry.difficulty),
                html=None if is_prediction else tag("span", class_="exercise-difficulty"),
                latex=None if is_prediction else (r"\hfill\emph{", "}"),
            ),
            web(TICK),
            html=tag("p", class_="exercise-heading"),
            latex=(rf"\label{{exercise:{name}}}\textbf{{", "\\par\\nopagebreak\n"),
        )
        solution = self._folded("Solution", record["solution"], id=f"solution-{name}")
        help_ = wrap(*self._hints(record["hints"]), solution)
        help_["help_for"] = (self.env.docname, name, number, bool(record["hints"]))
        opening = tag(
            "div",
            id=f"exercise-{name}",
            class_="exercise self-check" if "marking" in record else "exercise",
            data_exercise=name,
            data_kind=record["kind"],
            data_difficulty=entry.difficulty,
        )
        box = wrap(heading, self._block(record["question"]), *self._answering(record), help_)
        box["html"], box["latex"] = opening, ("", "\\par\\medskip\n")
        box["ids"], box["names"] = [f"exercise-{name}"], [f"exercise-{name}"]
        self.set_source_info(box)
        self.state.document.note_explicit_target(box)
        return [
            paper("\n\\par\\addvspace{\\bigskipamount}\\Needspace{5\\baselineskip}\\noindent"),
            box,
        ]

    def _enter(self, record: dict[str, Any]) -> Entry:
        page = _entries(self.env).setdefault(self.env.docname, [])
        # Predictions are counted apart from the exercises.
        count = 1 + sum(
            (e.difficulty == PREDICT) == (record["difficulty"] == PREDICT) for e in page
        )
        number = contents.numbered(self.env, self.env.docname, count)
        title = self._inline(record["title"])
        for node in title.findall():
            node.document = None  # or the whole page would be pickled with it
        page.append(Entry(record["name"], number, title, record["difficulty"]))
        return page[-1]

    def _answering(self, record: dict[str, Any]) -> list[nodes.Node]:
        """Return the instructions, and whatever the reader answers with."""
        name = record["name"]
        instructions = wrap(
            self._inline(record["instructions"]),
            html=tag("p", class_="exercise-instructions", id=f"instructions-{name}"),
            latex=("\n\n", "\n\n"),
        )
        if "starter" in record:
            starter = nodes.literal_block(record["starter"], record["starter"], language="python")
            code = wrap(starter, html=tag("div", class_="exercise-code"))
            tools = code_tools(name=name, function=record["function"])
            marks = [tools, web(VERDICT), *self._feedback(record)]
            return [wrap(instructions, code, *marks, html=tag("form")), web(DONE_BOX)]
        if "working" in record:
            editor = TEMPLATES.get_template("working.html").render(
                name=name, data=record["working"]
            )
            return [instructions, web(editor), self._typing_help(), *self._feedback(record)]
        if "marking" not in record:
            return [instructions, web(DONE_BOX)]
        if "options" in record:
            labels = f"title-{name} instructions-{name}"
            options = wrap(
                *(self._option(record, key) for key in record["options"]),
                html=tag("div", role="radiogroup", aria_labelledby=labels),
                latex=("\\begin{itemize}\n", "\\end{itemize}\n"),
            )
            controls = [options, web(CHECK_BUTTON)]
        else:
            typed = TYPED_INPUT.format(name=name) + CHECK_BUTTON
            controls = [web(typed.join(tag("div", class_="exercise-typed"))), self._typing_help()]
        feedback = self._feedback(record)
        marking = json.dumps(record["marking"], separators=(",", ":")).replace("<", r"\u003c")
        data = web(marking.join(tag("script", type="application/json")))
        return [wrap(instructions, *controls, web(VERDICT), *feedback, data, html=tag("form"))]

    def _typing_help(self) -> wrapper:
        if TYPING_PAGE not in self.env.found_docs:
            return wrap()
        link = self._inline(f"[How to type mathematics](/{TYPING_PAGE}.md)")
        return wrap(link, html=tag("p", class_="exercise-help"), latex=None)

    def _feedback(self, record: dict[str, Any]) -> list[wrapper]:
        return [
            wrap(self._block(text), html=tag("template", data_feedback=key), latex=None)
            for key, text in record["feedback"].items()
        ]

    def _hints(self, hints: list[str], summary: str = "Hint") -> list[wrapper]:
        """Each hint is folded inside the one before, so that they come one at a time."""
        if not hints:
            return []
        fold = self._folded(summary, hints[0])
        fold.extend(self._hints(hints[1:], "Another hint"))
        return [fold]

    def _option(self, record: dict[str, Any], key: str) -> wrapper:
        radio = f'<input type="radio" name="{record["name"]}" value="{key}"><b>({key})</b>'
        text = wrap(self._inline(record["options"][key]), html=tag("div", class_="exercise-text"))
        if reason := record["reasons"].get(key):
            aside = tag("span", class_="exercise-reason")
            text += wrap(self._inline(reason), html=aside, latex=(r"\quad{\small(", ")}"))
        return wrap(
            web(radio),
            text,
            html=tag("label", class_="exercise-option"),
            latex=(rf"\item[({key})] ", "\n"),
        )

    def _folded(self, summary: str, text: str, **attributes: str) -> wrapper:
        body = self._block(text)
        # In print the word runs into the first paragraph.
        lead = paper(rf"\emph{{{summary}.}} ")
        if isinstance(body[0], nodes.paragraph):
            body[0].insert(0, lead)
        else:
            body.insert(0, lead)
        opening, closing = tag(
            "details", class_=f"exercise-{summary.split()[-1].lower()}", **attributes
        )
        return wrap(body, html=(f"{opening}<summary>{summary}</summary>", closing))

    def _block(self, markdown: str) -> wrapper:
        parent = wrap(latex=("\n\n", "\n"))
        self.state.nested_parse(StringList(markdown.split("\n")), 0, parent)
        return parent

    def _inline(self, markdown: str) -> nodes.inline:
        return nodes.inline("", "", *self.state.inline_text(markdown, self.lineno)[0])


def name_labels(app: Sphinx, doctree: nodes.document) -> None:
    """Let a reference with no text of its own read "Exercise 3.2"."""
    docname, labels = app.env.docname, app.env.domaindata["std"]["labels"]
    for entry in exercises_on(app.env, docname):
        label = f"exercise-{entry.name}"
        labels[label] = (docname, label, entry.label)


def forget(app: Sphinx, env: BuildEnvironment, docname: str) -> None:
    _entries(env).pop(docname, None)


def merge(app: Sphinx, env: BuildEnvironment, docnames: set[str], other: BuildEnvironment) -> None:
    _entries(env).update({name: page for name, page in _entries(other).items() if name in docnames})


def setup(app: Sphinx) -> dict[str, bool]:
    app.setup_extension(f"{__package__}.wrapping")
    app.add_directive("exercise-record", ExerciseRecord)
    app.add_latex_package("needspace")
    app.connect("doctree-read", name_labels)
    app.connect("env-purge-doc", forget)
    app.connect("env-merge-info", merge)
    return {"parallel_read_safe": True}
