"""A chapter as its readers download it: with nothing that needs MyST or the rest of the book."""

import re
from pathlib import Path

import nbformat
from docutils import nodes
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from pybtex.backends import plaintext
from pybtex.database import Entry
from pybtex.richtext import Text
from sphinx.environment import BuildEnvironment

from ..notebooks.setup_cell import site_setup_source
from .own_course.edition import edition_of
from .wheel_file import WHEEL

ROLE = re.compile(r"\{([a-z:]+)\}`(?:([^`]+?)\s*<([^`<>]+)>|([^`]+))`")
LINK_TO_A_PAGE = re.compile(r"\[([^\]]+)\]\(([\w-]+)\.(md|ipynb)(#[\w-]*)?\)")
ADMONITION = re.compile(r"^(:::+)\{(\w+)\} *(.*)\n(?::\w+:.*\n)*((?s:.*?))^\1$", re.MULTILINE)
TARGET = re.compile(r"^\([\w-]+\)=\n", re.MULTILINE)


def plain_notebook(env: BuildEnvironment, docname: str, tree: nodes.document) -> NotebookNode:
    notebook = nbformat.read(env.doc2path(docname), as_version=4)
    prose, cells = Prose(env, docname), []
    figures = {
        cell["cell_index"]: prose.figure_name(figure["ids"][0])
        for cell in tree.findall(nodes.container)
        if cell.get("nb_element") == "cell_code"
        for figure in cell.findall(nodes.figure)
        if figure["ids"]
    }
    for number, cell in enumerate(notebook.cells):
        if cell.cell_type == "markdown":
            cell.source = prose.rewrite(cell.source)
        elif "setup" in cell.metadata.get("tags", []) and "git+" not in cell.source:
            cell.source = site_setup_source(WHEEL)
        elif cell.cell_type == "code" and cell.metadata.get("tags"):  # a caption or an exercise
            cell.source = prose.follow_contents(cell.source)
            for data in (output.get("data", {}) for output in cell.outputs):
                for kind in data.keys() & {"text/markdown", "text/html"}:
                    data[kind] = prose.follow_contents(data[kind])
        if figures.get(number):
            cells.append(new_markdown_cell(f"**{figures[number]}**", id=f"figure-{number}"))
        cells.append(cell)
    if prose.cited:
        cells.append(new_markdown_cell(prose.references(), id="references"))
    notebook.cells, notebook.nbformat_minor = cells, 5
    return notebook


class Prose:
    """Rewrites one chapter's MyST as plain Markdown, and notes the works that it cites."""

    def __init__(self, env: BuildEnvironment, docname: str) -> None:
        self.env, self.docname, self.edition = env, docname, edition_of(env)
        self.cited: dict[str, Entry] = {}

    def rewrite(self, text: str) -> str:
        text = TARGET.sub("", ADMONITION.sub(_quotation, self.follow_contents(text)))
        text = LINK_TO_A_PAGE.sub(lambda link: link[1] if link[3] == "md" else link[0], text)
        return ROLE.sub(self._role, text)

    def follow_contents(self, text: str) -> str:
        """With this course's numbers for chapters, and no link to one that it has dropped."""
        text = self.edition.mentions.renumber(text, self.docname)
        return LINK_TO_A_PAGE.sub(lambda link: link[int(link[2] in self.edition.dropped)], text)

    def figure_name(self, anchor: str, docname: str = "") -> str:
        """As the site numbers it, or "" on a page that has no numbers."""
        numbers = self.env.toc_fignumbers.get(docname or self.docname, {}).get("figure", {})
        return f"Fig. {'.'.join(map(str, numbers[anchor]))}" if anchor in numbers else ""

    def references(self) -> str:
        entries = sorted(map(_reference, self.cited.values()))
        return "## Works cited\n\n" + "\n".join(f"- {entry}" for entry in entries)

    def _role(self, match: re.Match[str]) -> str:
        role, words, target = match[1], match[2], match[3] or match[4]
        if role.startswith("cite"):
            return self.citation(target.split(","), in_brackets=role != "cite:t")
        if role == "term":
            return f"*{words or target}*"
        labels = self.env.domaindata["std"]["labels"]
        if target not in labels and target in self.edition.lost_labels:
            is_own_words = words and not target.startswith("figure-")
            return words if is_own_words else self.edition.lost_labels[target]
        docname, anchor, title = labels.get(target, ("", "", target))
        words = self.figure_name(anchor, docname) or words or title
        page = Path(self.env.doc2path(docname or self.docname))
        is_another_notebook = docname not in ("", self.docname) and page.suffix == ".ipynb"
        return f"[{words}]({page.name})" if is_another_notebook else words

    def citation(self, keys: list[str], in_brackets: bool) -> str:
        works = self.env.domaindata["cite"]["bibdata"].data.entries
        cited = {key: works[key] for key in map(str.strip, keys) if key in works}
        self.cited |= cited
        form = "{}, {}" if in_brackets else "{} ({})"
        text = "; ".join(form.format(_authors(one), _field(one, "year")) for one in cited.values())
        return f"({text})" if in_brackets else text


def _quotation(match: re.Match[str]) -> str:
    lines = [f"**{match[3] or match[2].capitalize()}**", "", *match[4].strip().split("\n")]
    return "\n".join(f"> {line}".rstrip() for line in lines)


def _plain(latex: str) -> str:
    return Text.from_latex(latex).render(plaintext.Backend())


def _field(work: Entry, *names: str) -> str:
    """The first of these fields that the work has."""
    return next((_plain(work.fields[name]) for name in names if name in work.fields), "")


def _authors(work: Entry) -> str:
    people = work.persons.get("author") or work.persons.get("editor", [])
    names = [_plain(" ".join(one.prelast_names + one.last_names)) for one in people]
    return f"{names[0]} et al." if len(names) > 2 else " and ".join(names)


def _reference(work: Entry) -> str:
    title, fields = _field(work, "title"), work.fields
    address = f"https://doi.org/{fields['doi']}" if "doi" in fields else fields.get("url")
    where = _field(work, "journal", "booktitle", "publisher", "howpublished", "institution")
    parts = [
        f"{_authors(work)} ({_field(work, 'year')})",
        f"[{title}](<{address}>)" if address else title,
    ]
    return ". ".join(filter(None, [*parts, where and f"*{where}*"])) + "."
