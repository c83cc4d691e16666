"""Where the two checkers meet. A step is proved if the prover proves it and the second checker,
which tries every step at numbers, finds no fault."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from . import effort, second
from .errors import DerivationError, Exhausted, NoWitness
from .prover import steps
from .prover.smoothness import in_words
from .prover.steps import Attempt, Obligation
from .prover.walk import Walk

COST_OF_EVALUATING = 0.04  # one unit of the second checker's work, in the prover's units
LEVELS = ("proved", "checked numerically", "argued")  # of a step that stands, the strongest first
UNPROVED = {"numerically": "checked numerically", "argued": "argued"}  # by a line's mode


@dataclass(frozen=True)
class Outcome:
    status: str  # "refuted", "undecided", or one of LEVELS
    message: str = ""
    needs: str = ""
    counterexample: second.Counterexample | None = None
    is_untried: bool = False  # the second checker found nowhere to try it
    lacks_only_proof: bool = False  # it held wherever it was tried


def outcomes(
    walk: Walk, sizes: Mapping[str, int], accepted: Collection[str] = ("proved",)
) -> Iterator[tuple[Obligation, Outcome]]:
    """Each step with its outcome. Only a step with an accepted status serves those after it."""
    trial = second.Trial(walk.record, sizes, lambda work: effort.spend(work * COST_OF_EVALUATING))
    for step in walk.obligations():
        try:
            outcome = _outcome(walk, trial, step)
        except Exhausted as reason:
            outcome = Outcome("undecided", str(reason))
        if outcome.status in accepted:
            walk.accept(step)
        yield step, outcome


def _outcome(walk: Walk, trial: second.Trial, step: Obligation) -> Outcome:
    effort.spend(0)  # a trial that ran out of effort was left half done, and is not taken up again
    if objection := trial.objection(step.number):
        kind = NoWitness if trial.lacks_witness(step.number) else DerivationError
        raise kind(objection)
    mode = step.line.get("mode", "")
    rule = {"numerically": steps.makes_sense, "argued": lambda _: Attempt(True)}
    # A false step is found at numbers far sooner than the search gives up on it.
    found = trial.step(step.number, second.PRECISE if mode == "numerically" else second.QUICK)
    attempt = Attempt(False)
    if not found.counterexample:
        attempt = walk.attempt(step, rule.get(mode, steps.attempt))
        if mode == "argued" or not (attempt.proved or found.senseless):
            with suppress(Exhausted):
                found = trial.step(step.number, second.THOROUGH)
    if found.counterexample:
        return Outcome("refuted", f"it is false: {found.counterexample}", "", found.counterexample)
    if attempt.reason:
        return Outcome("undecided", attempt.reason, attempt.needs)
    if found.senseless:
        return Outcome("undecided", f"it has no value {found.senseless}")
    if mode == "numerically" and not found.is_ample:
        return Outcome("undecided", f"it could be evaluated at only {found.tried} samples")
    if not attempt.proved:
        reason = f"no proof was found, and no counterexample in {found.tried} samples"
        message, held = f"{reason}. Try a smaller step", found.tried > 0
        return Outcome("undecided", message, is_untried=not held, lacks_only_proof=held)
    cited = [walk.cited[use["name"]]["evidence"]["level"] for use in step.line.get("uses", [])]
    level = max([UNPROVED.get(mode, "proved"), *cited], key=LEVELS.index)
    taken = " and ".join(in_words(*pair) for pair in walk.meaning.smoothness.items())
    return Outcome(level, taken and f"this takes {taken}", is_untried=not found.tried)
