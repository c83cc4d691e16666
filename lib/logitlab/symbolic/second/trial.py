"""Reads a record as steps under their hypotheses, and tries a step in one world after another."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

from .arithmetic import FAILURES, Pay
from .attempts import careful_finding, seems_to_hold
from .findings import Finding
from .hypotheses import Claim, Solver
from .reading import Names, Tree, comparisons, read, without_remainder
from .worlds import World, marks_in

Record = Mapping[str, Any]

ATTEMPTS = 64  # worlds that are drawn for one set of hypotheses
ON_THE_EXAMPLE = 32  # the attempts after these do without it
MOST_WORK = 1_000_000  # on finding them
EACH_SIZE = 3  # the first worlds, of sizes 2, 1 and 3, may take as much, whatever the effort


@dataclass(frozen=True)
class Effort:
    worlds: int
    careful: int  # how many of them are tried in intervals, even though floats find no fault
    places: int  # values of the general letters, in each world
    work: int  # once this is spent, no more worlds are begun


QUICK = Effort(worlds=8, careful=1, places=3, work=200_000)  # for a step that has been proved
THOROUGH = Effort(worlds=32, careful=2, places=9, work=700_000)  # for one that has not
PRECISE = Effort(worlds=24, careful=24, places=9, work=1_000_000)  # for `numerically`


class Candidate:
    """A world that meets the hypotheses in floats."""

    def __init__(self, solver: Solver) -> None:
        self.solver, self.world = solver, solver.world
        self.rough = self.world.evaluation(careful=False)

    @cached_property
    def is_sure(self) -> bool:
        return self.solver.make_sure()

    def finding(self, claim: Claim, places: int, careful: bool) -> Finding:
        seems_true = seems_to_hold(self.world, self.rough, claim, places)
        with suppress(*FAILURES):
            if (careful or not seems_true) and self.is_sure:
                found = careful_finding(self.world, claim, places)
                if found.counterexample and self.solver.uneven():
                    return self.tidied(claim, places) or found
                return found
        return Finding(tried=int(seems_true and not careful))

    def tidied(self, claim: Claim, places: int) -> Finding | None:
        """A counterexample nearby, in rounder numbers. It is sought in a copy of the world."""
        world = self.world.copy()
        solver = Solver(world, self.solver.claims, self.solver.unknowns)
        with suppress(*FAILURES):
            solver.tidy(lambda: not seems_to_hold(world, world.evaluation(False), claim, places))
            if solver.make_sure():
                found = careful_finding(world, claim, places)
                return found if found.counterexample else None
        return None


class Setting:
    """Some hypotheses, and the worlds that meet them, which are found as they are needed."""

    def __init__(self, trial: "Trial", claims: Sequence[Claim], fixed: set[str]) -> None:
        self.trial, self.claims, self.fixed = trial, claims, fixed
        self.found: dict[int, Candidate | None] = {}
        self.work = 0

    def supposing(self, texts: Sequence[str], fixed: set[str]) -> "Setting":
        return Setting(self.trial, [*self.claims, *self.read(texts, fixed)], fixed)

    def read(self, texts: Sequence[str], fixed: set[str]) -> list[Claim]:
        parts = (part for text in texts for part in comparisons(read(text)))
        return [Claim.of(self.trial.names, *part, fixed) for part in parts]

    def candidates(self) -> Iterator[Candidate]:
        trial = self.trial
        needs_example = any(claim.has_interval or claim.has_integral for claim in self.claims)
        for number in range(ATTEMPTS):
            if number not in self.found and self.work < MOST_WORK:
                on_example = number < ON_THE_EXAMPLE and (needs_example or number % 3 == 0)
                example = trial.record.get("example", {}) if on_example else {}
                world = World(number, trial.names, trial.sizes, example, trial.marks, trial.pay)
                solver, self.found[number] = Solver(world, self.claims), None
                with suppress(*FAILURES):
                    self.found[number] = Candidate(solver) if solver.solve() else None
                self.work += world.work
            if candidate := self.found.get(number):
                yield candidate

    @cached_property
    def has_witness(self) -> bool:
        """Integrals are dear in intervals, so hypotheses about them are met in floats alone."""
        has_integral = any(claim.has_integral for claim in self.claims)
        for candidate in self.candidates() if self.claims else ():
            before = candidate.world.work
            with suppress(*FAILURES):
                if candidate.solver.make_sure(False) if has_integral else candidate.is_sure:
                    return True
            self.work += candidate.world.work - before
        return not self.claims

    def finding(self, claim: Claim, effort: Effort) -> Finding:
        names = self.trial.names
        free = (names.free(claim.left) | names.free(claim.right)) & set(names.entries)
        is_constant = all(map(names.is_defined, free))
        has_integral = any(c.has_integral for c in (claim, *self.claims))
        careful = 0 if has_integral and effort is QUICK else effort.careful
        tried, work = 0, -self.work
        for count, candidate in enumerate(islice(self.candidates(), effort.worlds)):
            before = candidate.world.work
            found = candidate.finding(claim, effort.places, careful=count < careful)
            if found.counterexample or found.senseless:
                return replace(found, tried=tried)
            tried, work = tried + found.tried, work + candidate.world.work - before
            allowed = effort.work if count + 1 >= EACH_SIZE else MOST_WORK
            if work + self.work > allowed or (is_constant and (tried or not self.claims)):
                break
        return Finding(tried, is_constant=is_constant)


@dataclass(frozen=True)
class StepToTry:
    claim: Claim
    setting: Setting
    # What is first supposed or trusted at this step: the words for it, the hypotheses with it,
    # and the statements that are to be tested under them.
    premises: tuple[tuple[str, Setting, list[Claim]], ...]


class Trial:
    """The steps of a record at one choice of sizes, numbered from 0. Only `pay` can raise."""

    def __init__(
        self, record: Record, sizes: Mapping[str, int] | None = None, pay: Pay = lambda work: None
    ) -> None:
        self.record, self.sizes, self.pay = record, sizes or {}, pay
        self.steps: dict[int, StepToTry] = {}
        with suppress(*FAILURES, SyntaxError, AttributeError):
            self.names = Names(record.get("scope", {}))
            self.steps.update(enumerate(self._steps()))

    def step(self, number: int, effort: Effort = QUICK) -> Finding:
        if number not in self.steps:
            return Finding()
        return self.steps[number].setting.finding(self.steps[number].claim, effort)

    def objection(self, number: int) -> str:
        """Why the hypotheses and theorems that come in at this step cannot stand, if so."""
        if number not in self.steps:
            return "the second checker cannot read this step"
        for what, setting, instances in self.steps[number].premises:
            if not setting.has_witness:
                return (
                    f"no numbers were found that meet {what}. If they are not contradictory, give "
                    "an `example`. A hypothesis holds for every value of a letter that is not "
                    "`fixed`"
                )
            for claim in instances:
                found = setting.finding(claim, QUICK)
                if found.counterexample:
                    return f"{what} is false: {found.counterexample}"
                if found.senseless or not found.tried:
                    return f"{what} could not be seen to hold {found.senseless or 'anywhere'}"
        return ""

    def lacks_witness(self, number: int) -> bool:
        """Whether no numbers were found for some hypotheses that come in at this step."""
        premises = self.steps[number].premises if number in self.steps else ()
        return any(not setting.has_witness for _, setting, _ in premises)

    def _steps(self) -> Iterator[StepToTry]:
        chains = _chains(self.record)
        given = self.record.get("given", [])
        self.marks = marks_in([*map(read, given), *(t for c in chains for _, t in c)])
        fixed = self._letters(self.record.get("fixed", []))
        standing = Setting(self, [], fixed).supposing(given, fixed)
        premises: list[tuple[str, Setting, list[Claim]]] = [("the hypotheses", standing, [])]
        for chain in chains:
            setting, when = standing, [text for line, _ in chain for text in line.get("when", [])]
            if when:
                setting = standing.supposing(when, standing.fixed | self._letters(when))
                premises.append((f"the hypotheses and `{', '.join(when)}`", setting, []))
            end = _at_its_worst(chain[0][1].left if _is_step(chain[0][1]) else chain[0][1])
            for line, tree in chain:
                for theorem in line.get("theorems", []):
                    texts, what = theorem["statements"], f"this instance of {theorem['name']}"
                    if theorem.get("some"):
                        setting = setting.supposing(texts, setting.fixed | self._letters(texts))
                        premises.append((f"the hypotheses and {what}", setting, []))
                    else:
                        premises.append((what, setting, setting.read(texts, setting.fixed)))
                for _, relation, right in comparisons(tree) if _is_step(tree) else ():
                    claim = Claim.of(self.names, end, relation, right, setting.fixed)
                    yield StepToTry(claim, setting, tuple(premises))
                    end, premises = _at_its_worst(right), []
            standing = standing if when else setting

    def _letters(self, texts: Sequence[str]) -> set[str]:
        return set(self.names.letters_in(*map(read, texts)))


def _at_its_worst(tree: Tree) -> Tree:
    """What follows from `a + O(h)` must follow from `a + h`."""
    main, power = without_remainder(tree)
    return tree if power is None else ast.BinOp(main, ast.Add(), power)


def _is_step(tree: Tree) -> bool:
    return hasattr(tree, "comparators")


def _chains(record: Record) -> list[list[tuple[Record, Tree]]]:
    """The lines with their trees. A line that begins with a relation continues a chain."""
    chains: list[list[tuple[Record, Tree]]] = []
    for line in record.get("lines", []):
        if line["text"].lstrip().startswith(("=", "<", ">", "!")):
            chains[-1].append((line, read("_ " + line["text"])))
        else:
            chains.append([(line, read(line["text"]))])
    return chains
