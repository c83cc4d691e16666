"""One claim in one world: does it hold, and if not, where does it fail?"""

import ast
from dataclasses import replace
from random import Random

from .arithmetic import FAILURES, NoValue, Number, Unsure, Value, each, entries, middle
from .estimates import is_endless
from .evaluation import Evaluation, Frame
from .findings import Counterexample, Finding, at_values, values_in
from .hypotheses import COARSE, Claim
from .reading import SIGNS, without_remainder
from .worlds import World, places

SMALL = (2.0**-10, 2.0**-20, 2.0**-30)  # values of h at which a remainder is watched
GROWTH = 16  # a remainder over its power of h may not grow by this much at each of them


def chosen(world: World, at: Evaluation, claim: Claim, count: int) -> list[Frame]:
    """Values for the claim's general letters: the first that there are, and a seeded choice."""
    frames = list(places(at, claim.letters, COARSE, at.base))
    if len(frames) <= count:
        return frames
    return [frames[0], *Random(world.number).sample(frames[1:], count - 1)]


def pairs(claim: Claim, at: Evaluation, frame: Frame) -> list[tuple[tuple[int, ...], Value]]:
    return entries(each(lambda *ab: ab, at.whole(claim.left, frame), at.whole(claim.right, frame)))


def seems_to_hold(world: World, at: Evaluation, claim: Claim, count: int) -> bool:
    """In floats. Whatever is less than plain is left to the intervals."""
    at.numbers.renew()
    try:
        frames = chosen(world, at, claim, count)
        for frame in frames:
            signs = {at.numbers.apart(a, b) for _, (a, b) in pairs(claim, at, frame)}
            if not (signs - {0} if claim.relation == "!=" else signs <= SIGNS[claim.relation]):
                return False
    except FAILURES:
        return False
    return bool(frames)


def careful_finding(world: World, claim: Claim, count: int) -> Finding:
    """In intervals, in a world that is sure to meet the hypotheses."""
    at, held = world.evaluation(careful=True), False
    is_series = without_remainder(claim.right)[1] is not None
    for frame in chosen(world, at, claim, count):
        try:
            found = (_series if is_series else _comparison)(claim, at, frame)
        except NoValue:
            values = values_in(world, at, frame, [claim.left, claim.right])
            return Finding(senseless=at_values(values) if values else "anywhere")
        except FAILURES:
            continue
        if found:
            values = values_in(world, at, frame, [claim.left, claim.right])
            return Finding(counterexample=replace(found, values=values | found.values))
        held = True
    return Finding(tried=int(held))


def _comparison(claim: Claim, at: Evaluation, frame: Frame) -> Counterexample | None:
    def sign(a: Number, b: Number) -> int:
        if is_endless(a) or is_endless(b):
            return (middle(a) > middle(b)) - (middle(a) < middle(b))
        # Sides that cannot be told apart satisfy = and <=, but only an exact tie refutes <.
        return at.numbers.plain_sign(a - b) if claim.is_strict else at.numbers.apart(a, b)

    found = pairs(claim, at, frame)
    wrong = [(where, ab) for where, ab in found if sign(*ab) not in SIGNS[claim.relation]]
    if not wrong or claim.relation == "!=" and len(wrong) < len(found):
        return None
    where, (a, b) = wrong[0]
    gap = middle(a) - middle(b) if is_endless(a) or is_endless(b) else middle(a - b)
    left, right = (middle(x) if at.numbers.apart(x, 0) else 0.0 for x in (a, b))
    return Counterexample({"entry": str(list(where))} if where else {}, left, right, gap)


def _series(claim: Claim, at: Evaluation, frame: Frame) -> Counterexample | None:
    """`a = b + O(h**n)` is false if (a - b) / h**n keeps growing as h shrinks, from either side."""
    n = at.numbers
    left, (right, power) = claim.left, without_remainder(claim.right)
    (h,) = at.names.free(power)
    difference = ast.BinOp(left, ast.Sub(), right)
    at.require_moderate(left)
    for sign in (1, -1) if at.names.entries[h].kind == "real" else (1,):
        frames = [frame.bind({h: n.real(sign * small)}) for small in SMALL]
        try:
            gaps = [sum(abs(x) for _, x in entries(at.whole(difference, f))) for f in frames]
        except NoValue:
            at.whole(difference, frames[-1])  # a series need make sense only for the smallest h
            raise Unsure from None
        powers = [abs(at.whole(power, f)) for f in frames]
        ratios = [gap / size for gap, size in zip(gaps, powers)]
        if all(n.apart(after, GROWTH * before) > 0 for before, after in zip(ratios, ratios[1:])):
            what = ("the difference of the sides", "the power in the remainder")
            gap, size = middle(gaps[0]), middle(powers[0])
            return Counterexample({h.rstrip("_"): sign * SMALL[0]}, gap, size, gap - size, what)
    return None
