"""Exercises on the site and in print, and the page that gathers them."""

import json
from html import escape
from typing import Any, NamedTuple

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode

from ..exercises.exercise import PREDICT
from . import contents
from .runnable import code_tools
from .templating import TEMPLATES

TYPING_PAGE = "chapters/typing"
TYPED_INPUT = """<input type="text" id="answer-{name}" autocomplete="off" autocapitalize="none"
 autocorrect="off" spellcheck="false" aria-labelledby="title-{name} instructions-{name}">"""
CHECK_BUTTON = '<button type="submit" disabled>Check</button>'
VERDICT = """<div class="exercise-preview"></div>
<div class="exercise-verdict" role="status"></div>
<noscript>Marking needs JavaScript. The solution is below.</noscript>"""
DONE_BOX = """<label class="exercise-done"><input type="checkbox" autocomplete="off" disabled>
 I have solved this</label>"""
PROGRESS = """<p class="exercise-progress"><span role="status"></span>
<button type="button" disabled>Clear my ticks</button></p>"""
TICK = '<span class="exercise-tick" hidden>✓ solved</span>'

Pair = tuple[str, str]
BARE = ("", "")


class wrapper(nodes.General, nodes.Element):
    """Children between an opening and a closing, for each format; None leaves them out of it."""


class solutions(nodes.General, nodes.Element):
    """Where the list of exercises goes on the site, and the solutions in print."""


class Entry(NamedTuple):
    name: str
    number: str
    title: nodes.inline
    difficulty: str

    @property
    def label(self) -> str:
        return f"{'Prediction' if self.difficulty == PREDICT else 'Exercise'} {self.number}"


def wrap(*children: nodes.Node, html: Pair | None = BARE, latex: Pair | None = BARE) -> wrapper:
    return wrapper("", *children, html=html, latex=latex)


def tag(name: str, **attributes: str) -> Pair:
    """Return an element's two tags. A keyword such as aria_label or class_ is spelt as in HTML."""
    written = (f' {k.strip("_").replace("_", "-")}="{escape(v)}"' for k, v in attributes.items())
    return f"<{name}{''.join(written)}>", f"</{name}>"


def web(markup: str) -> wrapper:
    return wrap(html=(markup, ""), latex=None)


def paper(tex: str) -> wrapper:
    return wrap(html=None, latex=(tex, ""))


def _entries(env: BuildEnvironment) -> dict[str, list[Entry]]:
    """Each page's exercises. The environment keeps them between builds."""
    return vars(env).setdefault("logitlab_exercises", {})


def exercise_names(env: BuildEnvironment, docname: str) -> list[str]:
    return [entry.name for entry in _entries(env).get(docname, [])]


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


class Solutions(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.note_reread()  # it lists what is on other pages
        return [solutions()]


class GatherSolutions(SphinxPostTransform):
    """In LaTeX the document is the whole book by now, so solutions can move to its end."""

    default_priority = 500

    def run(self, **_: Any) -> None:
        for place in list(self.document.findall(solutions)):
            is_print = self.app.builder.format == "latex"
            place.replace_self(self._moved_here() if is_print else self._listed())

    def _moved_here(self) -> list[nodes.Node]:
        moved: list[nodes.Node] = []
        page = None
        for help_ in [node for node in self.document.findall(wrapper) if "help_for" in node]:
            docname, name, number, has_hint = help_["help_for"]
            if docname != page:
                title = nodes.Text(contents.page_of(self.env, page := docname).heading)
                moved.append(wrap(title, latex=("\n\\solutionsto{", "}\n")))
            there = "Hint and solution" if has_hint else "Solution"
            pointer = rf"{{\small {there}: page~\pageref{{solution:{name}}}.}}"
            help_.parent.replace(help_, paper(f"\\nopagebreak{pointer}\n"))
            heading = (
                r"\par\addvspace{\bigskipamount}\Needspace{4\baselineskip}\noindent\phantomsection"
                rf"\label{{solution:{name}}}\textbf{{{number}}}"
                rf" (page~\pageref{{exercise:{name}}})\par\nopagebreak"
            )
            moved += [paper(f"\n{heading}\n"), help_]
        return moved

    def _listed(self) -> list[nodes.Node]:
        pages = [page for page in contents.pages(self.env) if _entries(self.env).get(page.docname)]
        jumps, lists = [], []
        for page in pages:
            anchor, heading = f"in-{page.docname.rpartition('/')[2]}", escape(page.heading)
            items = (self._item(page.docname, entry) for entry in _entries(self.env)[page.docname])
            jumps.append(web(f'<li><a href="#{anchor}">{heading}</a></li>'))
            lists.append(web(f'<h2 id="{anchor}">{heading}</h2>'))
            lists.append(wrap(*items, html=tag("ul", class_="exercise-list")))
        listed = wrap(*lists)
        listed["classes"] = ["exercise-lists"]
        return [web(PROGRESS), wrap(*jumps, html=tag("ul", class_="exercise-contents")), listed]

    def _item(self, docname: str, entry: Entry) -> wrapper:
        text = [
            nodes.Text(f"{entry.label.removeprefix('Exercise ')}\u2002"),
            entry.title.deepcopy(),
        ]
        target = f"exercise-{entry.name}"
        link = make_refnode(self.app.builder, self.env.docname, docname, target, text)
        difficulty = entry.difficulty.join(tag("span", class_="exercise-difficulty"))
        item = tag("li", data_exercise=entry.name)
        address = self.app.builder.get_relative_uri(self.env.docname, docname)
        named = {"class_": "exercise-to-solution", "aria_label": f"Solution to {entry.label}"}
        solution = "Solution".join(tag("a", href=f"{address}#solution-{entry.name}", **named))
        return wrap(nodes.inline("", "", link), web(f" {TICK} {difficulty} {solution}"), html=item)


def _visitors(format_: str) -> tuple[Any, Any]:
    def visit(translator: Any, node: wrapper) -> None:
        if node[format_] is None:
            raise nodes.SkipNode
        if format_ == "latex" and node["ids"]:
            translator.body.append(translator.hypertarget_to(node, anchor=True))
        translator.body.append(node[format_][0])

    return visit, lambda translator, node: translator.body.append(node[format_][1])


def name_labels(app: Sphinx, doctree: nodes.document) -> None:
    """Let a reference with no text of its own read "Exercise 3.2"."""
    docname, labels = app.env.docname, app.env.domaindata["std"]["labels"]
    for entry in _entries(app.env).get(docname, []):
        label = f"exercise-{entry.name}"
        labels[label] = (docname, label, entry.label)


def forget(app: Sphinx, env: BuildEnvironment, docname: str) -> None:
    _entries(env).pop(docname, None)


def merge(app: Sphinx, env: BuildEnvironment, docnames: set[str], other: BuildEnvironment) -> None:
    _entries(env).update({name: page for name, page in _entries(other).items() if name in docnames})


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_node(wrapper, html=_visitors("html"), latex=_visitors("latex"))
    app.add_directive("exercise-record", ExerciseRecord)
    app.add_directive("solutions", Solutions)
    app.add_post_transform(GatherSolutions)
    app.add_latex_package("needspace")
    app.connect("doctree-read", name_labels)
    app.connect("env-purge-doc", forget)
    app.connect("env-merge-info", merge)
    return {"parallel_read_safe": True}
