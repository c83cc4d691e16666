"""Walk a reader's derivation, and give each line its verdict."""

import copy
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...symbolic import result
from ..typed.notation import LIMITS, Tree, head_of, parts, variable_tex
from ..typed.reading import read_line
from ..typed.typesetting import line_tex, tex
from ..verdict import Status, Unreadable, is_blank, listed
from . import citing
from .ambiguity import held_still
from .beyond import has_a_statement_in_its_remark, refuse_limiting_words, refuse_what_is_beyond
from .clauses import RELATIONS, Clause, Sides, clauses_of, refuse_limiting_clauses
from .definitions import bring_in_function, define, is_definition, vocabulary_for, without_arguments
from .names import Names, scope_of
from .steps import Finding, Step, agree, judge, typeset
from .translation import Term, Translation

# What a line's fault makes of the whole derivation, the gravest first.
FAULTS: dict[str, tuple[Status, str]] = {
    "unreadable": ("unreadable", "See line {}."),
    "does not follow": ("wrong", "Line {} does not follow."),
    "needs": ("unfinished", "Line {} needs a condition that is not given."),
    "undecided": ("unfinished", "Line {} is not proved yet."),
}
WORST_FIRST = (*FAULTS, "follows")
ONLY_WORDS = re.compile(r"(?=.*[A-Za-z]{4})\s*[A-Za-z'’-]+(?:[ ,]+[^\W\d][\w'’-]*)+[ .:!]*")
UNCHECKED_REMARK = "What the remark says is not checked."
HELD_STILL = "The derivative is partial: it holds {} still. What should move must be defined."
GOES_ON = "This goes on from ${}$."
STRAIGHT_D = re.compile(r"(?<![A-Za-z])d ")
BRACKET_RULE = "A derivative takes only the bracket that follows it."


@dataclass(frozen=True)
class LineVerdict:
    """The status is one of WORST_FIRST, or else "start", "definition", "given" or "blank"."""

    status: str
    tex: str = ""
    message: str = ""
    slip: int | None = None  # which of the exercise's known slips this is


UNCHECKED = LineVerdict("undecided", "", "It goes on from a line that could not be read.")


class Side(NamedTuple):
    tree: Tree
    term: Term


class Working:
    """A derivation so far. Each step may lean on the setting, and on the steps that were proved."""

    def __init__(
        self, names: Names, start: str = "", cites: Sequence[str] = (), slips: Sequence[str] = ()
    ) -> None:
        self.names, self.cites, self.slips = names, cites, slips
        self.translate = Translation(names)
        self.proved: list[Step] = []
        self.trees: dict[str, Tree] = {}  # each side, under its text in the checker's language
        self.start = self.end = self.side(self.read(start)[0][1]) if start else None
        self.conditions: tuple[str, ...] = ()
        self.named: Tree | None = None  # what a line since the last claim has defined
        self.is_broken = False  # whether some line could not be read

    def read(self, text: str) -> Sides:
        return read_line(without_arguments(text, self.names), self.names.vocabulary()).sides

    def side(self, tree: Tree) -> Side:
        term = self.translate(tree)
        self.trees.setdefault(term.text, tree)
        return Side(tree, term)

    def check(self, lines: Sequence[str]) -> Iterator[LineVerdict]:
        for text, following in zip(lines, [*lines[1:], ""]):
            yield self.add(
                text, is_continued=bool(re.match(r"[\s&$]*([=<>≤≥]|\\[lg]e)", following))
            )

    def add(self, text: str, is_continued: bool = False) -> LineVerdict:
        """Judge one more line. `is_continued` says that the next one begins with a relation."""
        if is_blank(text):
            return LineVerdict("blank")
        self.names.primed_by = ""
        shown, before = "", copy.deepcopy(vars(self.names))
        try:
            refuse_what_is_beyond(text, self.names)
            bring_in_function(text, self.names)
            sides, remark = read_line(
                without_arguments(text, self.names), vocabulary_for(text, self.names)
            )
            if not sides:
                return LineVerdict("blank")
            shown = line_tex(sides)
            claims = self._claims_among(clauses_of(sides), text)
            verdicts = [one for claim in claims for one in self._judge(claim, remark, is_continued)]
        except Unreadable as reason:
            vars(self.names).update(before)  # a line that cannot be read names nothing
            if ONLY_WORDS.fullmatch(text):
                return LineVerdict("blank", "", "Taken as a remark.")
            self.end, self.named, self.is_broken = None, None, True
            return LineVerdict("unreadable", shown, str(reason))
        if claims:
            self.named = None
        if not verdicts:
            return LineVerdict("start" if claims else "definition", shown)
        worst = min(verdicts, key=lambda one: (WORST_FIRST.index(one.status), not one.message))
        note = UNCHECKED_REMARK if has_a_statement_in_its_remark(text) else ""
        verdict = replace(worst, tex=shown, message=f"{worst.message} {note}".strip())
        return self._as_partial(verdict, sides) if self.names.open_ended else verdict

    def _as_partial(self, verdict: LineVerdict, sides: Sides) -> LineVerdict:
        """Where x² + y² = 1, a straight d/dx would say that y follows x, which it does not here."""
        pieces = [part for _, tree in sides for part in parts(tree)]
        still = {name for part in pieces for name in held_still(part, self.conditions, self.names)}
        if not still:
            return verdict
        shown = verdict.tex if "d" in self.names else STRAIGHT_D.sub(r"\\partial ", verdict.tex)
        note = HELD_STILL.format(listed(map(variable_tex, sorted(still)), "and"))
        return replace(verdict, tex=shown, message=f"{verdict.message} {note}".strip())

    def _claims_among(self, clauses: list[Clause], text: str) -> list[Clause]:
        """Take in the definitions first, since "where S = …" comes after its use."""
        claims, defines = [], False
        for clause in clauses:
            if not (defines := is_definition(clause.sides, self.names, follows_one=defines)):
                claims.append(clause)
                continue
            if clause.conditions:
                raise Unreadable("A new name must be defined everywhere, with no `` if ``.")
            refuse_limiting_words(text)
            refuse_limiting_clauses(clause, clauses)
            define(clause.sides[0][1], clause.sides[1][1], self.names)
            if clause.sides[2:]:
                claims.append(Clause([("", clause.sides[0][1]), *clause.sides[2:]]))
            elif len(clauses) == 1 and clause.sides[0][0] != "let":
                self.end, self.conditions, self.named = self.side(clause.sides[0][1]), (), None
            else:
                self.named = clause.sides[0][1]
        return claims

    def _judge(self, clause: Clause, remark: str, is_continued: bool) -> list[LineVerdict]:
        (mark, first), *rest = clause.sides
        opening, before = self.side(first), self.end
        steps = [(relation, self.side(tree)) for relation, tree in rest]
        conditions = tuple(map(self.statement, clause.conditions))
        if mark in RELATIONS:
            steps.insert(0, (mark, opening))
            self.conditions = tuple(dict.fromkeys(self.conditions + conditions))
            if self.named:
                return self._after_definition(self.named, steps, conditions, remark)
        elif not steps and before:
            # An expression alone goes on from the line above, unless it opens a new chain.
            self.conditions = tuple(dict.fromkeys(self.conditions + conditions))
            [verdict] = self._steps([("=", opening)], remark)
            if not is_continued or verdict.status == "follows":
                return [verdict]
            self.conditions = conditions
        else:
            self.end = self._nearest(opening) if conditions == self.conditions else opening
            self.conditions = conditions
        return self._steps(steps, remark)

    def _after_definition(
        self, name: Tree, steps: list[tuple[str, Side]], conditions: tuple[str, ...], remark: str
    ) -> list[LineVerdict]:
        """Go on from the chain that a `let` broke into, and say so; failing that, from its name."""
        above, verdicts = self.conditions, []
        if self.end:
            note = GOES_ON.format(tex(self.end.tree))
            [first] = self._steps(steps[:1], remark)
            verdicts = [replace(first, message=f"{note} {first.message}".strip())]
        if not verdicts or verdicts[0].status != "follows" and head_of(name) != "call":
            self.end, self.conditions = self.side(name), conditions
            [second] = self._steps(steps[:1], remark)
            if second.status == "follows" or not verdicts:
                verdicts = [second]
            else:
                self.conditions = above
        return verdicts + self._steps(steps[1:], remark)

    def _nearest(self, opening: Side) -> Side:
        """For a line that repeats the left side, return where its equalities have got to."""
        text = opening.term.text
        for step in self.proved:
            if (step.left, step.relation, step.conditions) == (text, "=", self.conditions):
                text = step.right
        return self.side(self.trees[text])

    def _steps(self, steps: list[tuple[str, Side]], remark: str) -> list[LineVerdict]:
        verdicts = []
        for relation, right in steps:
            if self.end is None and not self.is_broken:
                raise Unreadable("This line goes on from a line above, and there is none.")
            left, self.end = self.end, right
            verdicts.append(self._step(left, relation, right, remark) if left else UNCHECKED)
        return verdicts

    def _step(self, left: Side, relation: str, right: Side, remark: str) -> LineVerdict:
        ranks = [len(side.term.shape) for side in (left, right)]
        if ranks[0] != ranks[1] and "0" not in (left.term.text, right.term.text):
            kinds = [("a number", "a vector", "a matrix")[min(rank, 2)] for rank in ranks]
            return LineVerdict(
                "does not follow", "", "The left is {} and the right {}.".format(*kinds)
            )
        if ranks == [1, 1] and left.term.is_row != right.term.is_row:
            heads = {head_of(part) for side in (left, right) for part in parts(side.tree)}
            if heads.isdisjoint(("diff", "nabla")):  # a gradient may be written either way
                raise Unreadable("One side is a row and the other a column. Transpose one.")
        step = Step(left.term.text, relation, right.term.text, self.conditions)
        finding = judge(self.names.setting, step, self.proved)
        if finding.status == "undecided":
            step, finding = self._by_citation(step, remark) or (step, finding)
        if finding.status == "follows":
            self.proved.append(step)
            if step.conditions:  # a line that goes on from a case does not show the case itself
                case = " and ".join(f"`{condition}`" for condition in step.conditions)
                words = typeset(scope_of(self.names.setting), f"When {case}. {finding.message}")
                finding = Finding("follows", words.strip())
        if finding.status != "does not follow":
            return LineVerdict(finding.status, "", finding.message)
        advice = [BRACKET_RULE] if any(map(_derivative_stops_short, parts(right.tree))) else []
        return LineVerdict(
            finding.status, "", " ".join([finding.message, *advice]), self._slip(step)
        )

    def _by_citation(self, step: Step, remark: str) -> tuple[Step, Finding] | None:
        for name in citing.named_in(remark) if self.names.open_ended else self.cites:
            for citation in citing.guesses(name, step, remark, self.names):
                cited = replace(step, citations=(citation,))
                if judge(self.names.setting, cited).status == "follows":
                    source = result(name)
                    label = "" if source.label == "proved" else f" ({source.label})"
                    return cited, Finding("follows", f"By “{source.title}”{label}.")
        return None

    def _slip(self, step: Step) -> int | None:
        """A line is a known slip if it is out by just as much."""
        for number, slip in enumerate(self.slips):
            *others, (_, last) = self.read(slip)
            left = self.translate(others[0][1]) if others else self.start and self.start.term
            error = f"abs({left and left.text} - {self.translate(last).text})"
            if agree(self.names.setting, f"abs({step.left} - {step.right})", error):
                return number
        return None

    def statement(self, sides: Sides) -> str:
        """Return a chain such as 0 < p < 1 in the checker's language."""
        if len(sides) < 2 or sides[0][0] in RELATIONS:
            raise Unreadable("A condition compares two things, as in `` x > 0 ``.")
        first, *rest = (self.translate(tree).text for _, tree in sides)
        return " ".join([first, *(f"{mark} {text}" for (mark, _), text in zip(sides[1:], rest))])


def summary(verdicts: Sequence[LineVerdict]) -> tuple[Status, str] | None:
    """Return the status of the whole, and its reason, if any line is at fault."""
    for fault, (status, words) in FAULTS.items():
        for number, line in enumerate(verdicts, 1):
            if line.status == fault:
                return status, words.format(number)
    return None


def split_lines(given: str | Sequence[str]) -> list[str]:
    lines = given.splitlines() if isinstance(given, str) else list(given)
    if sum(not is_blank(line) for line in lines) > LIMITS["lines"]:
        raise Unreadable(f"A derivation may have at most {LIMITS['lines']} lines.")
    return lines


def _derivative_stops_short(part: Tree) -> bool:
    """True for d/dx (a)(b), which may have been meant as the derivative of the product."""
    return (
        head_of(part) in ("@", "/")
        and head_of(part[1]) == "diff"
        and head_of(part[1][1]) == "group"
    )
