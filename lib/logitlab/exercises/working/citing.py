"""Find how an earlier result of the book might bear on a step, so that a reader need not say."""

import re
from collections.abc import Iterator
from itertools import accumulate

from ...symbolic import index, result
from ..typed.reading import read_line
from ..verdict import Unreadable
from .names import Names
from .steps import Citation, Step
from .translation import Translation

MOST_GUESSES = 6  # for one result at one step


def named_in(remark: str) -> list[str]:
    """Return the results that a remark names, by name or by title."""
    words = remark.lower()
    return [
        name
        for name, record in (index.stored() if remark else {}).items()
        if "lines" in record
        if re.search(rf"(?<![\w-]){name}(?![\w-])", words) or record["title"].lower() in words
    ]


def described(name: str) -> str:
    """Return a result's title and statement, as Markdown."""
    cited = result(name)
    return f"“{cited.title}”, ${cited.statement}$"


def guesses(name: str, step: Step, remark: str, names: Names) -> Iterator[Citation]:
    """Yield citations of the result: as the remark has it, or fitted to a function in the step.

    What is put into the result must be spoken of on both sides. A step that jumps straight to a
    bare bound has not shown how the result is used.
    """
    spoken = [names.reached_from(side) & set(names.shapes) for side in (step.left, step.right)]
    if not all(spoken):
        return
    if stated := _stated(remark, names):
        yield Citation(name, stated)
    bodies = [names.definitions.get(one, "") for one in sorted(spoken[0] | spoken[1])]
    here = " ".join([step.left, step.right, *bodies])
    there = " ".join(line["text"] for line in result(name).record["lines"])
    fitted = [
        Citation(name, ((letter, argument),))
        for function, letter in dict.fromkeys(re.findall(r"(\w+)'*\((\w+)\)", there))
        for argument in _arguments(function, here)
        if all(names.reached_from(argument) & side for side in spoken)
    ]
    yield from list(dict.fromkeys(fitted))[:MOST_GUESSES] or [Citation(name)]


def _stated(remark: str, names: Names) -> tuple[tuple[str, str], ...]:
    """Read the end of "by the tangent, with u = q/p"."""
    _, *endings = re.split(r"\b(?:with|at|for)\b", remark)
    try:
        sides = read_line(endings[-1], names.vocabulary()).sides if endings else []
        pairs = zip(sides[::2], sides[1::2])
        translate = Translation(names)
        return tuple((a, translate(b).text) for (_, a), (_, b) in pairs if isinstance(a, str))
    except Unreadable:
        return ()


def _arguments(function: str, text: str) -> Iterator[str]:
    """Yield what the function is applied to in the checker's text; for log, its reciprocal too."""
    for call in re.finditer(rf"\b{function}'*(?=\()", text):
        rest = text[call.end() :]
        depths = list(accumulate((sign == "(") - (sign == ")") for sign in rest))
        argument = rest[: depths.index(0) + 1]
        yield argument
        if function == "log":
            yield f"1 / {argument}"
