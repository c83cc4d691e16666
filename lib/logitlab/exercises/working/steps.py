"""Ask the checker about one step of a reader's derivation."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

from ...symbolic import DerivationError, Line, Scope, numerically, use, when
from ...symbolic.errors import NoWitness
from .names import Setting, scope_of

Status = Literal["follows", "does not follow", "needs", "undecided", "unreadable"]
OPTIONS = ("fixed", "sizes", "example")
TOO_BIG = "It holds wherever we tried, but is too big a step to prove: put a line between."


@dataclass(frozen=True)
class Citation:
    """An earlier result of the book, with what its names stand for here."""

    name: str
    changes: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Step:
    """One relation, in the checker's language."""

    left: str
    relation: str
    right: str
    conditions: tuple[str, ...] = ()  # it is claimed only where these hold
    citations: tuple[Citation, ...] = ()


@dataclass(frozen=True)
class Finding:
    status: Status
    message: str = ""
    lacks_witness: bool = False  # unreadable, since no numbers were found to meet what is given


def judge(setting: Setting, step: Step, earlier: Sequence[Step] = ()) -> Finding:
    """Check the step alone, which is quick, and failing that with the steps already proved."""
    key = json.dumps(setting)
    alone = _audit(key, (step,))
    if alone.status in ("follows", "does not follow") or not earlier:
        return alone
    together = _audit(key, (*earlier, step))
    return together if together.status == "follows" else alone


def agree(setting: Setting, left: str, right: str) -> bool:
    """True if two expressions have the same value wherever they are tried. This is no proof."""
    try:
        lines = scope_of(setting).audit((f"{left} = {right}", numerically), **_options(setting))
    except DerivationError:
        return False
    return lines[-1].status == "checked numerically"


@lru_cache(maxsize=2000)
def _audit(key: str, steps: tuple[Step, ...]) -> Finding:
    """Return the finding on the last step. A reader's lines come back unchanged many times."""
    setting = json.loads(key)
    *earlier, last = steps
    scope = Scope()
    try:
        scope = scope_of(setting)
        line = scope.audit(*_chains(earlier), *_chains([last]), **_options(setting))[-1]
    except DerivationError as error:
        reason = str(error)
        message = typeset(scope, f"{reason[0].upper()}{reason[1:]}.")
        return Finding("unreadable", message, lacks_witness=isinstance(error, NoWitness))
    finding = _finding(line)
    return replace(finding, message=typeset(scope, finding.message))


def _finding(line: Line) -> Finding:
    if line.status == "proved":
        return Finding("follows")
    if line.status == "refuted":
        return Finding("does not follow", line.message)
    if line.needs:
        return Finding("needs", line.message)
    return Finding("undecided", TOO_BIG if line.lacks_only_proof else line.message)


def _chains(steps: Iterable[Step]) -> Iterator[tuple[Any, ...]]:
    """Yield the steps as an author's lines, joining those that continue one another."""
    before: Step | None = None
    direction = "="
    for step in steps:
        joins = before is not None and (before.right, before.conditions) == (
            step.left,
            step.conditions,
        )
        turns = (
            step.relation == "!="
            or "=" not in (step.relation, direction)
            and step.relation[0] != direction
        )
        supports = [use(one.name, dict(one.changes)) for one in step.citations]
        if joins and not turns:
            yield f"{step.relation} {step.right}", *supports
        else:
            direction = "="
            supports += [when(*step.conditions)] if step.conditions else []
            yield f"{step.left} {step.relation} {step.right}", *supports
        direction = direction if step.relation == "=" else step.relation[0]
        before = step


def _options(setting: Setting) -> dict[str, Any]:
    return {name: setting[name] for name in OPTIONS if setting.get(name)}


def typeset(scope: Scope, message: str) -> str:
    """Show as mathematics what the checker quotes in the authors' syntax."""

    def shown(quoted: re.Match[str]) -> str:
        try:
            return f"${scope.tex(quoted[1])}$"
        except DerivationError:
            return f"`` {quoted[1]} ``"

    return re.sub("`([^`]+)`", shown, message)
