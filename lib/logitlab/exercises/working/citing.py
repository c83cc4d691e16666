"""Find how an earlier result of the book might bear on a step, so that a reader need not say."""

import re
from collections.abc import Iterator, Sequence

from ...symbolic import index, result
from ..typed.notation import Tree, head_of, parts, ungrouped
from ..typed.reading import read_line
from ..verdict import Unreadable
from .steps import Citation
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


def guesses(
    name: str, left: Tree, right: Tree, remark: str, translate: Translation
) -> Iterator[Citation]:
    """Yield citations of the result: as the remark has it, or fitted to a function in the step."""
    if stated := _stated(remark, translate):
        yield Citation(name, stated)
    statement = " ".join(line["text"] for line in result(name).record["lines"])
    patterns = dict.fromkeys(re.findall(r"(\w+)'*\((\w+)\)", statement))
    fitted = (
        Citation(name, ((letter, text),))
        for function, letter in patterns
        for text in _arguments(function, left, right, translate)
    )
    yield from list(dict.fromkeys(fitted))[:MOST_GUESSES]
    if translate.names.reached_from(translate(right).text):
        yield Citation(name)


def _stated(remark: str, translate: Translation) -> tuple[tuple[str, str], ...]:
    """Read the end of "by the tangent, with u = q/p"."""
    changes = re.split(r"\b(?:with|at|for)\b", remark)[1:]
    try:
        sides = (
            read_line(changes[-1].strip(" )]}"), translate.names.vocabulary()).sides
            if changes
            else []
        )
        pairs = zip(sides[::2], sides[1::2])
        return tuple((a, translate(b).text) for (_, a), (_, b) in pairs if isinstance(a, str))
    except Unreadable:
        return ()


def _arguments(function: str, left: Tree, right: Tree, translate: Translation) -> Iterator[str]:
    """Yield what the function is applied to, where both sides speak of it.

    A step that jumps straight to a bare bound has not shown how the result is used.
    """
    names = translate.names
    spoken = [names.reached_from(translate(side).text) for side in (left, right)]
    for argument in _applied(function, [left, right]):
        forms: Sequence[Tree] = [argument]
        if function == "log":
            is_ratio = head_of(argument) == "/"
            forms = [
                argument,
                ["/", argument[2], argument[1]] if is_ratio else ["/", "1", argument],
            ]
        for form in forms:
            text = translate(form).text
            own = {name for name in names.reached_from(text) if name in names.shapes}
            if all(own & side for side in spoken):
                yield text


def _applied(function: str, trees: list[Tree]) -> Iterator[Tree]:
    for part in (part for tree in trees for part in parts(tree)):
        callee = part[1] if head_of(part) == "call" else part
        while head_of(callee) == "prime":
            callee = callee[1]
        if head_of(callee) == function:
            yield ungrouped(part[-1])
        elif function == "exp" and head_of(part) == "^" and part[1] == ["e"]:
            yield ungrouped(part[2])
