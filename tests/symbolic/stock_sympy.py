"""SymPy's own diff, integrate, limit, series and algebra redo the book's equalities.

The second checker's reader writes each side out with every size at 2, for every value of the free
indices. All calculus and algebra is then SymPy's; nothing here comes from the prover.

Run this file to rewrite the counts that the results page shows.
"""

import ast
import json
import operator
from functools import cache, partial
from itertools import product
from pathlib import Path

import sympy as sp
from sympy.core.function import AppliedUndef

from logitlab import symbolic
from logitlab.symbolic.second import Trial
from logitlab.symbolic.second.arithmetic import each, entries
from logitlab.symbolic.second.evaluation import Evaluation
from logitlab.symbolic.second.reading import comparisons, head, without_remainder

COUNTS = Path(symbolic.__file__).parent / "sympy-confirmed.json"
SIZE = 2
MOST_OPERATIONS = 120  # in what is simplified, and in an inequality that is solved
MOST_CASES = 27
RELATIONS = {"=": sp.Eq, "!=": sp.Ne, "<": sp.Lt, "<=": sp.Le, ">": sp.Gt, ">=": sp.Ge}


class Exact:
    """The arithmetic that the reader asks for, done by SymPy."""

    library, operations = sp, 0
    add, subtract, multiply = operator.add, operator.sub, operator.mul
    exp, log, sin, cos = map(staticmethod, (sp.exp, sp.log, sp.sin, sp.cos))

    def spend(self, operations):
        pass

    def real(self, x):
        return sp.Rational(x)

    def divide(self, a, b):
        found = sp.S(a) / b
        return int(found) if found.is_Integer else found

    def power(self, x, n):
        return sp.S(x) ** n

    def slope(self, moved):
        h = sp.Dummy(real=True)
        return each(lambda y: sp.diff(y, h).subs(h, 0), moved(h))


class Symbols:
    """A symbol for each entry of each name."""

    def __init__(self, sizes):
        self.sizes, self.binary = sizes, set()

    def value(self, name, at):
        entry = at.names.entries[name]
        if entry.kind == "size":
            return self.sizes.get(name, SIZE)
        if entry.kind == "variable":
            return inside(
                name, *(at.whole(end, at.base) for end in entry.brackets), entry.is_closed
            )
        assumed = {"integer" if entry.kind == "binary" else entry.kind: True}
        if entry.is_function:
            function = sp.Function(name, **assumed)
            return partial(each, lambda *xs: function(*map(sp.expand, xs)))
        found = at.table(entry.brackets, lambda *i: sp.Symbol(f"{name}{list(i) or ''}", **assumed))
        if entry.kind == "binary":
            self.binary |= {x for _, x in entries(found)}
        return found


def inside(name, low, high, is_closed=False):
    is_positive = sp.S(low).is_nonnegative and not is_closed
    return sp.Symbol(name, **{"positive" if is_positive else "real": True})


class Reader(Evaluation):
    def __init__(self, names, sizes):
        super().__init__(names, Symbols(sizes), Exact())
        self.depth = 0
        rules = {"abs": sp.Abs, "max": sp.Max, "min": sp.Min, "tanh": sp.tanh}
        rules |= {"relu": partial(sp.Max, 0), "delta": sp.KroneckerDelta}
        rules["xlogy"] = lambda p, q: sp.Piecewise((0, sp.Eq(p, 0)), (p * sp.log(q), True))
        self.functions.named |= {name: partial(each, rule) for name, rule in rules.items()}

    def choice(self, tree, frame):
        ((a, relation, b),) = comparisons(tree.test)
        test = RELATIONS[relation](self.value(a, frame), self.value(b, frame))
        cases = self.value(tree.body, frame), self.value(tree.orelse, frame)
        return each(lambda yes, no: sp.Piecewise((yes, test), (no, True)), *cases)

    def limit(self, frame, body, letter, to, side=None):
        point = sp.S(self.whole(to, frame))
        x = sp.Dummy(positive=True) if point is sp.oo else sp.Dummy(real=True)
        direction = side.value if side else "+-" if point.is_finite else "+"
        found = self.value(body, frame.bind({letter.id: x}))
        return each(lambda y: sp.Limit(y, x, point, direction), found)

    def integral(self, term, body, ends, frame):
        low, high = (sp.S(self.whole(end, frame)) for end in ends)
        self.depth += 1
        x = inside(f"x#{self.depth}", low, high)
        found = each(lambda y: sp.Integral(y, (x, low, high)), term(x))
        self.depth -= 1
        return found

    def variation(self, frame, functional, where):
        name, (place,) = head(where)
        integral = self.value(functional, frame)
        (x,) = integral.variables
        (equation,) = sp.euler_equations(integral.function.doit(), self.lookup(name, frame)(x), x)
        return equation.lhs.subs(x, self.value(place, frame))


def worked_out(expression):
    """Limits and integrals done. One of an unspecified function is only split into its terms."""

    def integrated(integral):
        body = sp.expand(sp.expand_log(integral.function.doit()))
        (x, low, high), terms = integral.limits[0], sp.Add.make_args(body)
        if body.has(AppliedUndef):
            parts = (term.as_independent(x, as_Add=False) for term in terms)
            return sum(c * sp.Integral(rest, (x, low, high)) for c, rest in parts)
        body = sp.expand_log(integral.function.doit())
        ends = [low, 0, high] if body.has(sp.Abs) and low is -sp.oo else [low, high]
        return sum(sp.integrate(body, (x, a, b)) for a, b in zip(ends, ends[1:]))

    def limited(limit):
        body, x, point, side = limit.args
        if body.has(AppliedUndef) and point.is_finite:
            return sp.series(body, x, point, 1).removeO().doit()
        return sp.limit(body.rewrite(sp.Abs) if body.has(sp.Max) else body, x, point, str(side))

    expression = sp.S(expression).replace(lambda e: isinstance(e, sp.Limit), limited)
    expression = expression.replace(lambda e: isinstance(e, sp.Integral), integrated)
    return expression.replace(lambda e: isinstance(e, (sp.Subs, sp.Derivative)), lambda e: e.doit())


def tidied(expression):
    """Logarithms split as far as the signs allow."""
    expression = expression.rewrite(sp.tanh, sp.exp) if expression.has(sp.tanh) else expression
    return expression.replace(sp.log, lambda x: sp.expand_log(sp.log(sp.factor(sp.expand(x)))))


def numerator(expression):
    return sp.expand(sp.numer(sp.together(sp.expand(expression, multinomial=False, mul=False))))


def vanishes(gap, equations=()):
    if gap.has(sp.Piecewise):
        return False
    top = numerator(tidied(gap))
    if top == 0 or (top := numerator(top)) == 0:
        return True
    if equations:
        polynomials, options = sp.parallel_poly_from_expr([top, *map(numerator, equations)])
        top_of, *basis = polynomials
        if sp.groebner(basis, *options.gens, order="grevlex", domain="QQ").contains(top_of):
            return True
    return sp.count_ops(gap) <= MOST_OPERATIONS and sp.simplify(gap) == 0


def solution(gap, relation):
    """{unknown: value}, where the hypothesis says no more and no less than that."""
    slack = {"=": 0, ">": sp.Dummy(positive=True), ">=": sp.Dummy(nonnegative=True)}[relation]
    gap = sp.expand(gap - slack)
    symbols = sorted(gap.free_symbols, key=lambda x: (bool(x.is_nonnegative), str(x)))
    for unknown in [*sorted(gap.atoms(sp.log), key=str), *symbols]:
        rest, part = gap.as_independent(unknown, as_Add=True)
        slope = sp.expand(part / unknown)
        if unknown == slack or slope.has(unknown) or not sp.factor(slope).is_nonzero:
            continue
        if isinstance(unknown, sp.log):
            if unknown.args[0].is_Symbol and not (rest / slope).has(unknown.args[0]):
                return {unknown.args[0]: sp.exp(sp.expand(-rest / slope))}
        elif relation == "=" or not unknown.is_nonnegative:
            return {unknown: -rest / slope}
    return {}


def follows(gap, hypotheses):
    """Each hypothesis is solved for an unknown if it can be; else an equation joins an ideal."""
    equations, hypotheses = [], list(hypotheses)
    while hypotheses:
        relation, premise = hypotheses.pop(0)
        if RELATIONS[relation](premise, 0) is sp.false:
            return True
        if relation != "=" and sp.count_ops(premise) > MOST_OPERATIONS:
            continue
        if relation != "!=" and (found := solution(tidied(worked_out(premise)), relation)):
            gap, equations = gap.subs(found), [e.subs(found) for e in equations]
            hypotheses = [(r, h.subs(found)) for r, h in hypotheses]
        elif relation == "=":
            equations.append(premise)
    equations = [e for e in map(tidied, map(worked_out, equations)) if numerator(e) != 0]
    return vanishes(worked_out(gap), equations)


def cases(gap, binary):
    """Substitutions that between them cover every value of the symbols at which a formula turns."""
    turning = set().union(*(x.free_symbols for x in gap.atoms(sp.Abs, sp.Max, sp.Min, sp.Eq)))
    options = {}
    for x in sorted(gap.free_symbols & (turning | binary), key=str):
        size = sp.Dummy(positive=True)
        if not x.is_positive:
            options[x] = [0, 1] if x in binary else [0, size] + [-size] * (not x.is_nonnegative)
    found = [dict(zip(options, choice)) for choice in product(*options.values())]
    return found if options and len(found) <= MOST_CASES else []


def places(reader, letters, frame):
    indices = [x for x in letters if reader.names.entries[x].kind == "index"]
    if not indices:
        return [frame]
    span = reader.span(ast.Name(indices[0]), frame)
    return [f for i in span for f in places(reader, indices[1:], frame.bind({indices[0]: i}))]


def gaps(reader, claim, frame):
    right, power = without_remainder(claim.right)
    for inner in places(reader, claim.letters, frame):
        sides = reader.whole(claim.left, inner), reader.whole(right, inner)
        for _, (a, b) in entries(each(lambda *pair: pair, *sides)):
            a, b = sp.S(a), sp.S(b)
            if b.is_infinite:
                yield sp.S(int(worked_out(a) != b))
            elif power is not None:
                h, order = sp.S(reader.value(power, inner)).as_base_exp()
                yield sp.series(a - b, h, 0, order).removeO()
            else:
                yield b - a if "<" in claim.relation else a - b


def hypotheses_at(reader, claims, frame):
    found = []
    for claim in claims:
        relation = claim.relation.replace("<", ">")
        if relation == "!=" and len(list(gaps(reader, claim, frame))) > 1:
            continue
        for gap in gaps(reader, claim, frame):
            found.append((relation, gap))
            for letter in claim.letters if relation == "=" else ():
                if reader.names.entries[letter].kind == "variable":  # so it holds along an interval
                    found.append(("=", gap.diff(reader.lookup(letter, frame))))
    return found


def is_zero(gap, binary, hypotheses):
    """As it stands, or else under the hypotheses, or else case by case."""
    if gap == 0 or numerator(gap) == 0:
        return True
    split = cases(gap, binary)
    if not (split and gap.has(sp.Piecewise, *binary)) and follows(gap, hypotheses()):
        return True
    return bool(split) and all(
        follows(gap.subs(case), [(relation, h.subs(case)) for relation, h in hypotheses()])
        for case in split
    )


def is_redone(reader, step):
    claims = [*step.setting.claims, *(claim for *_, more in step.premises for claim in more)]
    fixed = reader.names.letters_in(*map(ast.Name, step.setting.fixed))
    outcomes = []
    for frame in places(reader, fixed, reader.base):
        hypotheses = cache(partial(hypotheses_at, reader, claims, frame))
        for gap in dict.fromkeys(gaps(reader, step.claim, frame)):
            outcomes.append(is_zero(gap, reader.source.binary, hypotheses))
            if not outcomes[-1]:
                return False
    return bool(outcomes)


def counts(record):
    """How many of a result's steps are equalities, and how many of those SymPy redoes."""
    allowed = record.get("sizes", {})
    sizes = {name: min(values, key=lambda n: abs(n - SIZE)) for name, values in allowed.items()}
    trial = Trial(record, sizes)
    reader = Reader(trial.names, sizes)
    steps = [step for step in trial.steps.values() if step.claim.relation == "="]
    return {"equalities": len(steps), "confirmed": sum(is_redone(reader, step) for step in steps)}


if __name__ == "__main__":
    found = {name: counts(record) for name, record in symbolic.index.stored().items()}
    lines = [f" {json.dumps(name)}: {json.dumps(found[name])}" for name in sorted(found)]
    COUNTS.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    print(*(f"{sum(c[key] for c in found.values())} {key}" for key in ("equalities", "confirmed")))
