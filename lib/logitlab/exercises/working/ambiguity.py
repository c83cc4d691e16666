"""Shapes of expression that people read in two ways."""

from collections.abc import Sequence

from ..typed.notation import ARITHMETIC, Tree, head_of, is_numeral, parts, ungrouped
from .names import Names


def looks_like_a_call(left: Tree, right: Tree, names: Names) -> bool:
    """True if two factors side by side may be a value at a point, as y(0) and 1/y'(2x)² may."""
    match left, right:
        case (["*" | "·" | "@" | "/", _, last] | ["neg", last] | ["^", last, _], _):
            return looks_like_a_call(last, right, names)
        case _, ["^", base, _]:
            return looks_like_a_call(left, base, names)
        case _, ["group", ["/", ["group", _], ["group", _]]]:  # \frac, which shows no brackets
            return False
        case _, ["group", inner]:
            # Nobody brackets a lone number or letter in a product.
            is_lone = head_of(inner) in ("", "index", "e", "pi")
            if head_of(slope := ungrouped(left)) == "diff":  # but (dy/du)(2x) is the chain rule
                is_at = names.open_ended and not head_of(slope[1]) and slope[-1] in parts(inner)
                return is_lone or is_at or not _letters(inner)
            if head_of(left) == "group" and head_of(left[1]) == "prime":
                return looks_like_a_call(left[1], right, names)
            if head_of(left) in ("", "index", "prime") and not is_numeral(left):
                return is_lone or _may_be_an_argument(inner, _name_under(left), names)
    return False


def _may_be_an_argument(inner: Tree, name: str, names: Names) -> bool:
    """True for y(2x) and y(x + h), where y is defined from a number; not for p(1 - p)."""
    heads, letters = {head_of(part) for part in parts(inner)}, _letters(inner)
    if name not in names.definitions or name in letters or heads & {"diff", "prime"}:
        return False
    numbers, vectors = (names.numbers_in(name, axes) for axes in (0, 1))
    if not numbers and ("index" in heads or letters.isdisjoint(vectors)):
        return False
    if names.open_ended or head_of(inner) not in ("+", "-"):
        return True
    # An exercise shows its names as numbers, so there p(1 - σ(z)) and h(1 - p) are products.
    is_plain = heads <= {"", *ARITHMETIC} and letters.isdisjoint(names.definitions)
    return is_plain or any(term in numbers for term in inner[1:])


def _name_under(tree: Tree) -> str:
    """Return the name that is primed or subscripted: y_1 for y_1, and y for y' or y_k."""
    if head_of(tree) == "index" and all(map(is_numeral, tree[2:])):
        return f"{tree[1]}_{''.join(tree[2:])}"
    return tree if isinstance(tree, str) else _name_under(tree[1]) if tree[1:] else ""


def limit_stops_short(left: Tree, right: Tree, names: Names) -> bool:
    """True for the terms of lim_(h→0) 2x + h, where the second seems to be under the limit too."""
    if head_of(left) == "limit":
        free = _letters(right) | names.reached_from(" ".join(_letters(right)))
        return left[2] in free - {part[2] for part in parts(right) if head_of(part) == "limit"}
    return head_of(left) in ARITHMETIC - {"group"} and any(
        limit_stops_short(part, right, names) for part in left[1:]
    )


def derivative_takes_a_coefficient(left: Tree, names: Names) -> bool:
    """True for the left factor of d/dx ½ x² or ∇ (1/N) Σ…, where just the bracket is taken."""
    match left:
        case ["*" | "·" | "@", _, last] | ["neg", last]:
            return derivative_takes_a_coefficient(last, names)
        case ["diff" | "nabla", ["group", ["/" | "*" | "neg", *_] as inner], *_]:
            return all(map(names.is_size, _letters(inner)))
    return False


def held_still(tree: Tree, conditions: Sequence[str], names: Names) -> list[str]:
    """Return the numbers that a derivative holds still, though equations tie them to its own."""
    if head_of(tree) != "diff":
        return []
    statements = (*names.setting["given"], *conditions)
    ties = [{*names.numbers_in(text)} for text in statements if " = " in text]
    moved = {one for one in tree[2:] if isinstance(one, str)}
    tied = set(moved)
    while more := [tie for tie in ties if tie & tied and not tie <= tied]:
        tied = tied.union(*more)
    return sorted(tied.intersection(names.numbers_in(" ".join(_letters(tree[1])))) - moved)


def _letters(tree: Tree) -> set[str]:
    return {part for part in parts(tree) if isinstance(part, str) and not is_numeral(part)}
