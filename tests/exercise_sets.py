"""Find a notebook's exercises without running the rest of it, and answer them in a browser."""

import ast
import functools
import linecache
from typing import NamedTuple

import nbformat

from logitlab.exercises import Exercise

# What a verdict says, with each formula as its TeX between dollars and code between backticks.
WORDS = """(region) => {
    const copy = region.cloneNode(true);
    for (const math of copy.querySelectorAll(".math")) {
        math.replaceWith(`$${math.querySelector("annotation")?.textContent ?? "NOT TYPESET"}$`);
    }
    for (const code of copy.querySelectorAll("code")) {
        code.replaceWith("`` ", code.textContent, " ``");
    }
    return copy.textContent.trim();
}"""
# Answers as a reader does, but from inside the page: there are hundreds of answers to give.
ANSWER = f"""async ([name, given]) => {{
    const form = document.querySelector(`#exercise-${{name}} form`);
    const region = form.querySelector("[role=status]");
    const input = form.querySelector("[type=text]");
    if (input) input.value = given;
    for (const radio of form.querySelectorAll("[type=radio]")) {{
        radio.checked = radio.value === given;
    }}
    await new Promise((done, failed) => {{
        new MutationObserver(done).observe(region, {{ childList: true }});
        window.addEventListener("unhandledrejection", (event) => failed(event.reason));
        form.querySelector("[type=submit]").click();
    }});
    return [region.dataset.status, ({WORDS})(region)];
}}"""
FEEDBACK = f"""([name, key]) => {{
    const template = document.querySelector(`#exercise-${{name}} [data-feedback="${{key}}"]`);
    const holder = document.createElement("div");
    holder.append(template.content.cloneNode(true));
    logitlab.typeset(holder);
    return ({WORDS})(holder);
}}"""


class Found(NamedTuple):
    exercise: Exercise
    variable: str
    next_cell: nbformat.NotebookNode | None
    names_before: frozenset  # what the chapter's first cell defines


def tags(cell):
    return cell.metadata.get("tags", [])


def run_cell(source, namespace, label):
    """Run a cell so that `inspect` can find the source of what it defines."""
    linecache.cache[label] = (len(source), None, source.splitlines(keepends=True), label)
    exec(compile(source, label, "exec"), namespace)


@functools.cache
def exercises_in(path, mentioning=""):
    """Each cell tagged `exercise`, run with nothing but the notebook's first code cell.

    Some exercises take seconds to make, so a test can ask for the cells that mention some text.
    """
    cells = nbformat.read(path, as_version=4).cells
    tagged = [n for n, c in enumerate(cells) if "exercise" in tags(c) and mentioning in c.source]
    if not tagged:
        return []
    first = {"__name__": "__main__"}
    opening = next(c for c in cells if c.cell_type == "code" and "setup" not in tags(c))
    run_cell(opening.source, first, f"<{path.stem}, first cell>")
    found = []
    for n in tagged:
        namespace, where = dict(first), f"<{path.stem}, cell {n + 1}>"
        run_cell(cells[n].source, namespace, where)
        variable = ast.unparse(ast.parse(cells[n].source).body[-1])
        exercise = namespace.get(variable)
        assert isinstance(exercise, Exercise), f"{where} must end with its exercise's variable"
        following = cells[n + 1] if n + 1 < len(cells) else None
        found.append(Found(exercise, variable, following, frozenset(first)))
    return found


def answer(page, name, given):
    """Submit an answer on a page. Return the verdict's status ("blank" for none) and words."""
    return tuple(page.evaluate(ANSWER, [name, given]))


def feedback(page, name, key):
    """The words of one of the explanations that a page holds ready."""
    return page.evaluate(FEEDBACK, [name, key])
