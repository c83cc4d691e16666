"""What an exercise asks for, and whether a derivation has got there."""

import re
from collections.abc import Iterator, Sequence

from ..typed.notation import (
    ARITHMETIC,
    FUNCTIONS,
    Tree,
    count_parts,
    head_of,
    is_numeral,
    parts,
    ungrouped,
    variable_tex,
)
from ..typed.typesetting import function_tex, line_tex, tex
from ..verdict import listed
from .clauses import RELATIONS
from .lines import Working
from .steps import Step, agree, judge

NO_WORKING = "That is the result. Now show where it comes from, with at least one line before it."
UNWORKED = ("diff", "nabla", "integral", "limit")
MOST_CANDIDATES = 3  # of the last sides in the form asked for, which are tried against the start


class Find:
    """An equation whose right side is hidden. The reader is told only its form."""

    def __init__(
        self, statement: str, working: Working, allowed: str, without: Sequence[str]
    ) -> None:
        sides = working.read(statement)
        if [mark for mark, _ in sides] != ["", "="]:
            raise ValueError(f"find must be one equation, not {statement!r}.")
        self.start, self.answer = (working.side(tree) for _, tree in sides)
        self.allowed = allowed.split() or _names_in(self.answer.tree, working)
        # Where the answer holds m(u) and m(v), m of anything else is not yet worked out.
        self.calls = _calls_in(self.answer.tree, working)
        self.without = list(without)
        if unknown := [name for name in without if name not in (*FUNCTIONS, "sum", "product")]:
            raise ValueError(f"without takes functions, 'sum' and 'product', not {unknown[0]!r}.")
        # Room for any sensible way to write the answer, but not for one left unsimplified.
        self.largest = 2 * count_parts(self.answer.tree) + 4
        if fault := self._fault(self.answer.tree, working):
            raise ValueError(f"{statement!r} fails its own form: {fault}.")

    def task(self) -> str:
        inside = {name for call in self.calls for name in _leaves(call)}
        terms = [variable_tex(name) for name in self.allowed if name not in inside]
        terms += map(tex, self.calls)
        form = f" in terms of {listed(terms, 'and')}" if terms else ""
        barred = [_shown(name) for name in self.without]
        form += f", without {listed(barred, 'or')}" if barred else ""
        return f"Work out $\\displaystyle {tex(self.start.tree)}${form}, step by step."

    def left_to_do(self, working: Working) -> str:
        """Return what the derivation still lacks, or "" if it is done."""
        sides = [text for step in working.proved for text in (step.left, step.right)]
        faults = {text: self._fault(working.trees[text], working) for text in reversed(sides)}
        unworked = {text for text, fault in faults.items() if fault}
        start = self.start.term.text
        joined = _joined_to(start, working.proved)
        results = [text for text in faults if text not in {*unworked, start}]
        for result in sorted(results, key=lambda text: text not in joined)[:MOST_CANDIDATES]:
            before = _joined_to(result, working.proved) & (unworked | {start})
            if starts := self._starts_among(before, result, working):
                others = [step for step in working.proved if not starts & {step.left, step.right}]
                has_working = len(before) > 1 or any(_says_something(s, working) for s in others)
                has_cases = any(step.conditions and step.left in starts for step in working.proved)
                return "" if has_working or has_cases else NO_WORKING
        last = working.end.term.text if working.end else start
        if last != start and last in joined and faults[last]:
            return f"Go on: {faults[last]}."
        return f"Go on, until you have ${tex(self.start.tree)}$ in the form asked for."

    def _starts_among(self, sides: set[str], result: str, working: Working) -> set[str]:
        """Return those of the sides that are the start, however it was written."""
        start = self.start.term.text
        if start in sides:
            return {start}
        # σ'(z) is another way to write dp/dz. A side that only the hypotheses make equal is not.
        setting = working.names.setting
        signs = setting | {"given": [text for text in setting["given"] if re.search("[<>!]", text)]}
        if _is_one_derivative(self.start.tree, by := working.names.differentiated_by):
            alike = [text for text in sides if _is_one_derivative(working.trees[text], by)]
        else:  # e^z e^-z is no way to write σ(z) + σ(-z), though both are 1
            wanted = _made_of(self.start.tree)
            alike = [text for text in sides if wanted <= _made_of(working.trees[text])]
        found = {text for text in sorted(alike) if agree(signs, start, text)}
        return found if found and _holds(working, Step(start, "=", result)) else set()

    def _fault(self, tree: Tree, working: Working) -> str:
        heads = {head_of(part) for part in parts(tree)}
        heads |= {"exp"} if "e" in heads else set()
        if _is_unworked(tree, working):
            return "a derivative, integral or limit is still to be worked out"
        if others := [name for name in _names_in(tree, working) if name not in self.allowed]:
            return f"the result is wanted without {listed(map(variable_tex, others), 'or')}"
        if calls := [call for call in _calls_in(tree, working) if call not in self.calls]:
            return f"the result is wanted without ${tex(calls[0])}$"
        if barred := [name for name in self.without if name in heads]:
            return f"the result is wanted without ${_shown(barred[0])}$"
        return "that can be made much simpler" if count_parts(tree) > self.largest else ""


class Show:
    """A statement that the reader is given, and that is too far for the prover to reach alone."""

    def __init__(self, statement: str, working: Working) -> None:
        self.sides = working.read(statement)
        if len(self.sides) != 2:
            raise ValueError(f"show must be one equation or inequality, not {statement!r}.")
        self.start, end = (working.side(tree) for _, tree in self.sides)
        self.step = Step(self.start.term.text, self.sides[1][0], end.term.text)

    def task(self) -> str:
        return f"Show that $\\displaystyle {line_tex(self.sides)}$, step by step."

    def left_to_do(self, working: Working) -> str:
        if self._is_spoken_of(working) and _holds(working, self.step):
            return ""
        return f"Go on, until you reach ${line_tex(self.sides)}$."

    def _is_spoken_of(self, working: Working) -> bool:
        """True if the steps compare the two sides, or their difference with 0, in any spelling."""
        left, right, setting = self.step.left, self.step.right, working.names.setting
        for end, wanted in ((right, left), ("0", f"{left} - {right}"), ("0", f"{right} - {left}")):
            sides = _joined_to(end, working.proved, RELATIONS) - {end}
            if wanted in sides or any(agree(setting, side, wanted) for side in sorted(sides)):
                return True
        return False


def _holds(working: Working, step: Step) -> bool:
    """True if the steps lead from one side to the other, or the checker proves it from them."""
    text, relations = step.left, set[str]()
    for one in working.proved:
        if one.left == text and not one.conditions and one.relation in ("=", step.relation):
            text, relations = one.right, relations | {one.relation}
    if text == step.right and step.relation in relations:
        return True
    return judge(working.names.setting, step, working.proved).status == "follows"


def _is_unworked(tree: Tree, working: Working) -> bool:
    """True if a derivative, integral or limit is left. The slope f' of an unknown f is not one."""
    primed = [part[1] for part in parts(tree) if head_of(part) == "prime"]
    functions = working.names.functions
    has_prime = any(head_of(one) != "prime" and str(one) not in functions for one in primed)
    return has_prime or any(head_of(part) in UNWORKED for part in parts(tree))


def _is_one_derivative(tree: Tree, by: str) -> bool:
    """True for dp/dz, ∇L or σ'(z); not for d/dz (0 z) + p(1 - p), or one by another name."""
    match ungrouped(tree):
        case ["diff" | "nabla", _, *_, variable]:
            return not by or by in parts(variable)
        case ["nabla" | "prime", _] | ["call", ["prime", _], *_]:
            return True
    return False


def _says_something(step: Step, working: Working) -> bool:
    """True for an equation whose sides, unlike those of z + 1 = 1 + z, hold different things."""
    left, right = (_made_of(working.trees[text]) for text in (step.left, step.right))
    has_names = bool(working.names.reached_from(f"{step.left} {step.right}"))
    return has_names and step.relation == "=" and left != right


def _made_of(tree: Tree) -> set[str]:
    """Return the names and functions in an expression."""
    return {head_of(part) or str(part) for part in parts(tree) if not is_numeral(part)} - ARITHMETIC


def _joined_to(text: str, steps: Sequence[Step], by: Sequence[str] = ("=",)) -> set[str]:
    """Return the sides that the steps join to this one by these relations, in every case."""
    pairs = [{one.left, one.right} for one in steps if one.relation in by and not one.conditions]
    found = {text}
    while more := [pair for pair in pairs if pair & found and not pair <= found]:
        found = found.union(*more)
    return found


def _names_in(tree: Tree, working: Working) -> list[str]:
    """Return the names that are written in an expression, other than its sizes and indices."""
    names = working.names
    written = dict.fromkeys(_leaves(tree))
    return [
        name
        for name in written
        if name in names.functions or (name in names.shapes and not names.is_size(name))
    ]


def _calls_in(tree: Tree, working: Working) -> list[Tree]:
    """Return each use of a function that the setting defines."""
    calls = [part for part in parts(tree) if head_of(part) == "call"]
    return [call for call in calls if str(call[1]) in working.names.definitions]


def _leaves(tree: Tree) -> Iterator[str]:
    for part in parts(tree):
        if isinstance(part, str):
            yield part
        elif head_of(part) == "index":  # u_1 may be a name of its own
            yield f"{part[1]}_{''.join(map(str, part[2:]))}"


def _shown(name: str) -> str:
    return {"sum": r"\sum", "product": r"\prod"}.get(name) or function_tex(name)
