"""Show how an expression was read."""

import re
from decimal import Context, Decimal

from .notation import (
    CONSTANTS,
    FUNCTIONS,
    NOTATION,
    Tree,
    head_of,
    is_numeral,
    ungrouped,
    variable_tex,
)

JOINS = {"+": " + ", "-": " - ", "*": r" \cdot ", "·": r" \cdot ", "@": r"\,"}
MARKS = {"": ""} | {name: shown for name, _, shown in NOTATION["marks"]}
SIGNS = {"sum": r"\sum", "product": r"\prod", "integral": r"\int"}
REACHING = ("sum", "product", "limit", "nabla")  # these take in whatever stands to their right


def line_tex(sides: list[tuple[str, Tree]]) -> str:
    shown = " ".join(f"{MARKS[mark]} {tex(tree)}" for mark, tree in sides).strip()
    return re.sub(r"^\\text\{with \}", r"\\text{let }", shown.removeprefix(r"\quad"))


def tex(tree: Tree) -> str:
    """Return TeX that keeps the reader's own order and brackets."""
    if isinstance(tree, str):
        return tree if is_numeral(tree) else variable_tex(tree)
    head, *arguments = tree
    if head in CONSTANTS:
        return CONSTANTS[head]["tex"]
    if head in FUNCTIONS and arguments:
        inside, template = ", ".join(map(_bare, arguments)), FUNCTIONS[head]["tex"]
        return template.replace("#", inside) if "#" in template else template + _bracketed(inside)
    match tree:
        case ["group", inner]:
            is_fraction = head_of(ungrouped(inner)) == "/"
            return _bare(inner) if is_fraction else _bracketed(_bare(inner))
        case ["neg", inner]:
            return "-" + _after_operator(inner)
        case ["/", ["*" | "·" as sign, left, right], bottom]:  # a/b * c/d is two fractions
            return tex([sign, left, ["/", right, bottom]])
        case ["/", top, bottom]:
            return rf"\frac{{{_bare(top)}}}{{{_bare(bottom)}}}"
        case ["^", ["index", *_] as entry, exponent]:
            return f"{tex(entry)}^{{{_bare(exponent)}}}"
        case ["^", base, exponent]:
            return f"{{{_base(base)}}}^{{{_bare(exponent)}}}"
        case ["+" | "-", left, right]:
            return tex(left) + JOINS[head] + _after_operator(right)
        case ["*" | "·" | "@", left, right]:
            first, second = _closed(left), _after_operator(right)
            is_mixed_number = first[-1].isdigit() and re.match(r"\\frac\{[0-9]", second)
            return first + JOINS["*" if second[0].isdigit() or is_mixed_number else head] + second
    return _beyond_arithmetic(tree)


def _beyond_arithmetic(tree: list[Tree]) -> str:
    match tree:
        case ["index", base, *indices]:
            return f"{{{_base(base)}}}_{{{_subscript(indices)}}}"
        case ["delta", *indices]:
            return rf"\delta_{{{_subscript(indices)}}}"
        case ["transpose", base]:
            return rf"{{{_base(base)}}}^{{\top}}"
        case ["prime", base]:
            return f"{tex(base) if head_of(base) == 'prime' else '{' + _base(base) + '}'}'"
        case ["call", callee, *arguments]:
            return tex(callee) + _bracketed(", ".join(map(_bare, arguments)))
        case ["sum" | "product" as kind, body, [how, *span]]:
            term = ["group", body] if head_of(body) in ("+", "-") else body  # from sum(a + b, k)
            return f"{SIGNS[kind]}{_span(how, span)} {tex(term)}"
        case ["integral", body, [_, letter, *ends]]:
            limits = "_{{{}}}^{{{}}}".format(*map(_bare, ends)) if ends else ""
            return rf"\int{limits} {tex(body)}\,d{tex(letter)}"
        case ["limit", body, letter, point, *side]:
            sign = "".join(f"^{one[0]}" for one in side)
            return rf"\lim_{{{tex(letter)} \to {{{_bare(point)}}}{sign}}} {tex(body)}"
        case ["nabla", body, *wrt]:
            return rf"\nabla_{{{_subscript(wrt)}}} {tex(body)}"
        case ["diff", body, *wrt]:
            return _derivative(body, wrt)
    return r"\infty" if tree == ["infinity"] else function_tex(str(tree[0]))


def _derivative(body: Tree, wrt: list[Tree]) -> str:
    d = r"\partial " if any(head_of(one) == "index" for one in wrt) else "d "
    order = f"^{len(wrt)} " if len(wrt) > 1 else ""
    bottom = r"\,".join(d + tex(one) for one in wrt)
    if order and all(one == wrt[0] for one in wrt):
        bottom = f"{d}{{{tex(wrt[0])}}}{order}"
    if head_of(body) in ("", "index"):
        return rf"\frac{{{d}{order}{tex(body)}}}{{{bottom}}}"
    return rf"\frac{{{d}{order}}}{{{bottom}}}\left[{_bare(body)}\right]"


def _span(how: Tree, span: list[Tree]) -> str:
    shown = [_bare(one) for one in span]
    if how == "except":
        return rf"_{{{shown[0]} \ne {shown[1]}}}"
    return "_{{{}={}}}^{{{}}}".format(*shown) if len(shown) == 3 else f"_{{{''.join(shown)}}}"


def _subscript(indices: list[Tree]) -> str:
    are_letters = all(isinstance(one, str) and one.isalpha() for one in indices)
    return (" " if are_letters else ",").join(map(_bare, indices))


def _base(tree: Tree) -> str:
    """Return what is about to be raised or lowered, in brackets unless it is plainly one thing."""
    needs_brackets = head_of(ungrouped(tree)) in ("/", "diff", "integral", *REACHING)
    return _bracketed(_bare(tree)) if needs_brackets else tex(tree)


def _closed(tree: Tree) -> str:
    """Return a left factor, with brackets round a last sum so that it is seen to have ended."""
    if head_of(tree) in REACHING:
        return _bracketed(tex(tree))
    if head_of(tree) in ("*", "·", "@", "neg") and head_of(tree[-1]) in REACHING:
        return tex([*tree[:-1], ["group", tree[-1]]])
    return tex(tree)


def function_tex(name: str) -> str:
    """Return a function's name as it appears in a sentence."""
    return FUNCTIONS[name]["tex"].replace("#", r"\,\cdot\,")


def to_figures(value: str, count: int) -> Decimal:
    """Return a decimal rounded to so many significant figures."""
    return Context(prec=count, rounding="ROUND_HALF_UP").normalize(Decimal(value))


def number_tex(value: str, digits: int = 4) -> str:
    number = to_figures(value, digits)
    if not number or -5 <= number.adjusted() < max(digits, 6):
        return f"{number:f}"
    mantissa, exponent = f"{number:e}".split("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}"


def told_apart(first: str, second: str) -> tuple[str, str]:
    """Return two decimals with enough digits to show that they differ."""
    digits = next((n for n in range(3, 40) if number_tex(first, n) != number_tex(second, n)), 40)
    return number_tex(first, digits + 1), number_tex(second, digits + 1)


def point_tex(point: dict[str, str]) -> str:
    values = (f"{variable_tex(name)} = {number_tex(value, 40)}" for name, value in point.items())
    return r",\; ".join(values)


def _bare(tree: Tree) -> str:
    return tex(ungrouped(tree))


def _bracketed(inside: str) -> str:
    tall = any(mark in inside for mark in (r"\frac", r"\left", *SIGNS.values()))
    return rf"\left({inside}\right)" if tall else f"({inside})"


def _after_operator(tree: Tree) -> str:
    shown = tex(tree)
    return _bracketed(shown) if shown.startswith("-") else shown
