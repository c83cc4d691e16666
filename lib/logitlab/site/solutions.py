"""The page that gathers the exercises: a list of them on the site, their solutions in print."""

from html import escape
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode

from . import contents
from .exercises import TICK, Entry, exercises_on
from .wrapping import paper, tag, web, wrap, wrapper

PROGRESS = """<p class="exercise-progress"><span role="status"></span>
<button type="button" disabled>Clear my ticks</button></p>"""


class solutions(nodes.General, nodes.Element):
    """Where the list of exercises goes on the site, and the solutions in print."""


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
        pages = [page for page in contents.pages(self.env) if exercises_on(self.env, page.docname)]
        jumps, lists = [], []
        for page in pages:
            anchor, heading = f"in-{page.docname.rpartition('/')[2]}", escape(page.heading)
            items = (
                self._item(page.docname, entry) for entry in exercises_on(self.env, page.docname)
            )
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


def setup(app: Sphinx) -> dict[str, bool]:
    app.setup_extension(f"{__package__}.exercises")
    app.add_directive("solutions", Solutions)
    app.add_post_transform(GatherSolutions)
    return {"parallel_read_safe": True}
