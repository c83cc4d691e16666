"""Linear consequences of the facts, with each monomial treated as an unknown of its own."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

import sympy as sp
from sympy import Expr

from ... import effort
from ...language.facts import OPPOSITE, Fact, Signs, range_facts
from ...language.intervals import bounds
from ...language.subterms import variables_in
from ...language.terms import ONE, Binary, Delta, Magnitude, Positive, Variable, name_of
from .algebra import monomials, primitive
from .instances import instances_at, multiples
from .knowledge import Knowledge

Constraint = tuple[dict[Expr, Fraction], str]
MOST_FACTS, MOST_ROWS = 160, 600
ROUNDS_FOR_A_SIGN, ROUNDS_FOR_A_PROOF = 4, 3  # of gathering facts


def _combine(
    first: Constraint, a: Fraction, second: Constraint, b: Fraction, relation: str
) -> Constraint:
    effort.spend((len(first[0]) + len(second[0])) / 6)
    total = {key: a * value for key, value in first[0].items()}
    for key, value in second[0].items():
        total[key] = total.get(key, Fraction(0)) + b * value
    return {key: value for key, value in total.items() if value}, relation


def infeasible(facts: Iterable[Fact]) -> bool:
    """Whether no numbers satisfy the facts: Gauss's elimination, then Fourier and Motzkin's."""
    upright = (fact.upright() for fact in facts if fact.relation != "!=")
    rows = [(monomials(fact.term), fact.relation) for fact in upright]
    while True:
        effort.spend(len(rows) / 6)
        open_rows = []
        for row in rows:
            if any(key is not ONE for key in row[0]):
                open_rows.append(row)
                continue
            constant = row[0].get(ONE, 0)
            if constant < 0 or row[1] == (">" if constant == 0 else "="):
                return True
        if not open_rows or len(open_rows) > MOST_ROWS:
            return False
        rows = _eliminate(open_rows)


def _eliminate(rows: list[Constraint]) -> list[Constraint]:
    if pivot := next((row for row in rows if row[1] == "="), None):
        key = next(key for key in pivot[0] if key is not ONE)
        return [
            _combine(row, Fraction(1), pivot, -row[0][key] / pivot[0][key], row[1])
            if key in row[0]
            else row
            for row in rows
            if row is not pivot
        ]
    sides: dict[Expr, tuple[list[Constraint], list[Constraint]]] = {}
    for row in rows:
        for key, value in row[0].items():
            if key is not ONE:
                sides.setdefault(key, ([], []))[value < 0].append(row)
    if loose := {key for key, (above, below) in sides.items() if not (above and below)}:
        return [row for row in rows if loose.isdisjoint(row[0])]
    key = min(sides, key=lambda key: (len(sides[key][0]) - 1) * (len(sides[key][1]) - 1))
    if len(sides[key][0]) * len(sides[key][1]) > MOST_ROWS:
        return []
    joined = [
        _combine(a, 1 / a[0][key], b, -1 / b[0][key], ">" if ">" in (a[1], b[1]) else ">=")
        for a in sides[key][0]
        for b in sides[key][1]
    ]
    kept = [row for row in rows if key not in row[0]] + joined
    return list({(frozenset(row[0].items()), row[1]): row for row in kept}.values())


def _background(known: Knowledge, monomial: Expr) -> list[Fact]:
    """What is true of a monomial whatever the hypotheses: its sign and its bounds."""
    if monomial.is_number:
        low, high = bounds(monomial)
        return [Fact(monomial - low, ">="), Fact(high - monomial, ">=")] if low.is_Rational else []
    found = known.sign_facts(monomial)
    if isinstance(monomial, Variable):
        found += [Fact(known.normal(f.term), f.relation) for f in range_facts(monomial)]
    elif isinstance(name := name_of(monomial), Positive) and name.is_integer:
        found.append(Fact(monomial - 1, ">="))
    elif isinstance(name, Binary) or isinstance(monomial, Delta):
        found.append(Fact(1 - monomial, ">="))
    elif isinstance(monomial, (Magnitude, sp.sin, sp.cos)):
        outer, inner = (monomial, monomial.args[0]) if monomial.func is Magnitude else (1, monomial)
        found += [Fact(outer - inner, ">="), Fact(outer + inner, ">=")]
    return found


class Gathering:
    """The facts that bear on a term, found outwards from its monomials one round at a time."""

    def __init__(
        self, known: Knowledge, start: Sequence[Fact], deep: bool, equations: bool = False
    ) -> None:
        self.known, self.deep, self.equations = known, deep, equations
        self.facts: dict[Fact, None] = {}
        self.seen: set[Expr] = {ONE}
        self.frontier: list[Expr] = []
        self.extra: list[Fact] = []
        self.add(start)

    def reach(self, term: Expr) -> None:
        for monomial in monomials(term):
            if monomial not in self.seen:
                self.seen.add(monomial)
                self.frontier.append(monomial)
                if not self.equations:
                    self.add(_background(self.known, monomial))

    def add(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            effort.spend(1 / 10)
            if fact not in self.facts and (fact.relation == "=" or not self.equations):
                self.facts[fact] = None
                self.reach(fact.term)

    def grow(self) -> bool:
        frontier, self.frontier = self.frontier, []
        before = len(self.facts)
        for monomial in frontier:
            if len(self.facts) < MOST_FACTS:
                self.add(instances_at(self.known, monomial, self.deep, self.equations))
                for fact in self.extra:
                    self.add(multiples(self.known, fact, monomial, True))
        return len(self.facts) > before

    def excludes(self, term: Expr, relation: str) -> bool:
        return infeasible([*self.facts, Fact(term, relation)])


def signs(known: Knowledge, term: Expr, possible: Signs) -> Signs:
    """Those of the signs left open by sums of instances of the facts, times numbers."""
    gathering = Gathering(known, [], deep=False)
    gathering.reach(term)
    for _ in range(ROUNDS_FOR_A_SIGN):
        if not gathering.grow():
            break
    if not gathering.facts:
        return possible
    relations = {-1: "<", 0: "=", 1: ">"}
    found = {sign for sign in possible if not gathering.excludes(term, relations[sign])}
    unequal = [primitive(f.term)[1] for f in gathering.facts if f.relation == "!=" and f.term != 0]
    return frozenset(found - {0} if primitive(term)[1] in unequal else found)


def contradictory(known: Knowledge, facts: Sequence[Fact]) -> bool:
    return infeasible(Gathering(known, facts, deep=False).facts)


def follows(known: Knowledge, term: Expr, relation: str, hints: Sequence[Fact]) -> bool:
    """Whether `term relation 0` is a sum of facts, each multiplied by a monomial and summed or
    integrated over any of its letters."""
    gathering = Gathering(known, [], deep=True, equations=relation == "=")
    gathering.reach(term)
    if relation != "=":
        ranges = [fact for v in variables_in(term) if not v.is_integer for fact in range_facts(v)]
        gathering.extra = [Fact(known.normal(f.term), f.relation) for f in ranges]
        gathering.add(hints)
    denials = ["<", ">"] if relation == "=" else [OPPOSITE[relation]]
    for attempt in range(ROUNDS_FOR_A_PROOF):
        if not gathering.grow() and attempt:
            break
        if all(gathering.excludes(term, denial) for denial in denials):
            return True
    return False
