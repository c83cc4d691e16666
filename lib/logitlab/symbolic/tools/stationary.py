"""Tools for a reader's own problem: functional derivatives and Lagrange's conditions."""

from collections.abc import Mapping, Sequence

import sympy as sp
from sympy import Expr
from sympy.core.function import AppliedUndef

KINKED = (sp.Piecewise, sp.Abs, sp.Max, sp.Min)
JUMPING = (sp.sign, sp.Heaviside, sp.DiracDelta, sp.floor, sp.ceiling, sp.frac, sp.Mod)


def functional_derivative(integrand: Expr, function: Expr) -> Expr:
    """δJ/δf(x) for J[f] = ∫ g dx: the sum over n of (−d/dx)ⁿ ∂g/∂f⁽ⁿ⁾.

    `function` is f(x). The integrand g may have no kink or jump, and the ends are held fixed.
    The formula says nothing of a point at which g has no value.
    """
    if not isinstance(function, AppliedUndef) or [x.is_Symbol for x in function.args] != [True]:
        raise ValueError(
            f"expected an unspecified function at a symbol, such as f(x), not {function}"
        )
    (x,) = function.args
    g = sp.sympify(integrand, strict=True)
    if isinstance(g, sp.Integral) and g.variables == [x] and not g.args[1].has(function.func):
        g = g.function
    g = g.replace(lambda part: isinstance(part, sp.Derivative), lambda part: part.doit())
    elsewhere = g.atoms(function.func) - {function}
    over_x = [part for part in g.atoms(sp.Sum, sp.Product) if x in part.variables]
    binders = [*over_x, *g.atoms(sp.Integral, sp.Subs, sp.Limit)]
    if elsewhere or any(part.has(function) for part in binders):
        raise ValueError(f"the integrand may hold only {function} and its derivatives at {x}")
    top = max((d.derivative_count for d in g.atoms(sp.Derivative) if d.expr == function), default=0)
    moving = {x} if top else set()  # the formula integrates by parts, which a jump in x would spoil
    for part in g.atoms(*KINKED, *JUMPING):
        if part.has(function, *moving):
            raise ValueError(f"the integrand must be smooth, and {part} may not be")
    slots = {function.diff(x, n): sp.Dummy(real=True) for n in range(top + 1)}
    masked, back = g.xreplace(slots), {slot: part for part, slot in slots.items()}
    return sp.Add(
        *((-1) ** n * masked.diff(slot).xreplace(back).diff(x, n) for n, slot in enumerate(back))
    )


def _lagrangian(
    f: Expr, constraints: Expr | Sequence[Expr], variables: Expr | Sequence[Expr]
) -> tuple[list[Expr], list[Expr], list[Expr]]:
    listed = [constraints] if isinstance(constraints, sp.Basic) else list(constraints)
    gs = [g.lhs - g.rhs if isinstance(g, sp.Eq) else g for g in listed]
    if not all(isinstance(g, Expr) for g in gs):
        raise ValueError("a constraint is an expression g, meaning g = 0, or an equation Eq(a, b)")
    xs = [variables] if isinstance(variables, sp.Basic) else list(variables)
    names = ["lambda"] if len(gs) == 1 else [f"lambda_{n}" for n in range(1, len(gs) + 1)]
    if {s.name for s in sp.Tuple(f, *gs).free_symbols} & set(names):
        raise ValueError(f"the multipliers are called {', '.join(names)}; rename that symbol")
    multipliers = [sp.Symbol(name, real=True) for name in names]
    total = f + sp.Add(*(m * g for m, g in zip(multipliers, gs)))
    return [sp.diff(total, x) for x in xs] + gs, xs, multipliers


def lagrange_conditions(
    f: Expr, constraints: Expr | Sequence[Expr], variables: Expr | Sequence[Expr]
) -> list[sp.Eq]:
    """∂Λ/∂x = 0 for each variable, then each g = 0, where Λ = f + Σ λ g."""
    return [sp.Eq(e, 0, evaluate=False) for e in _lagrangian(f, constraints, variables)[0]]


def lagrange_candidates(
    f: Expr, constraints: Expr | Sequence[Expr], variables: Expr | Sequence[Expr]
) -> list[dict[Expr, Expr]]:
    """The real solutions that SymPy finds of those equations, each with its multipliers.

    Every part of f, of the constraints and of their derivatives has a real value at each.
    They are candidates only: minima and saddles are among them, and a point where the constraints'
    gradients are dependent may be an extremum without being one.
    """
    equations, xs, multipliers = _lagrangian(f, constraints, variables)
    try:
        solutions = sp.solve(equations, [*xs, *multipliers], dict=True)
    except NotImplementedError:
        raise ValueError("SymPy cannot solve these conditions in closed form") from None
    every_part = [*xs, *multipliers, *sp.preorder_traversal(sp.Tuple(f, *equations))]
    real = [s for s in solutions if all(_may_be_real(part, s) for part in every_part)]
    ordered = [{x: s[x] for x in (*xs, *multipliers) if x in s} for s in real]
    return sorted(ordered, key=lambda s: sp.default_sort_key(tuple(s.values())))


def _may_be_real(part: sp.Basic, point: Mapping[Expr, Expr]) -> bool:
    if not isinstance(part, Expr):
        return True
    value = part.subs(point, simultaneous=True)
    value = value.evalf(chop=True) if value.is_number and value.is_real is None else value
    return value.is_real is not False and not value.has(sp.nan, sp.zoo)
