"""Tools for a reader's own problem: functional derivatives and Lagrange's conditions."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TypeAlias

import sympy as sp
from sympy import Expr
from sympy.core.function import AppliedUndef
from sympy.polys.polyerrors import GeneratorsError, UnsolvableFactorError

from .sympy_objects import namesakes

Several: TypeAlias = Expr | Sequence[Expr]
SERIES = (sp.Sum, sp.Product)
KINKED = (sp.Piecewise, sp.Abs, sp.Max, sp.Min, sp.arg, sp.atan2, sp.SingularityFunction)
JUMPING = (sp.sign, sp.Heaviside, sp.DiracDelta, sp.floor, sp.ceiling, sp.frac, sp.Mod)


def functional_derivative(integrand: Expr, function: Expr) -> Expr:
    """δJ/δf(x) for J[f] = ∫ g dx: the sum over n of (−d/dx)ⁿ ∂g/∂f⁽ⁿ⁾.

    `function` is f(x). The integrand g may have no kink or jump, and the ends are held fixed.
    The formula says nothing of a point at which g has no value.
    """
    if not isinstance(function, AppliedUndef) or [x.is_Symbol for x in function.args] != [True]:
        raise ValueError(f"expected an unspecified function at a symbol, like f(x), not {function}")
    (x,) = function.args
    g = _scalar(integrand)
    if clash := namesakes([x, *g.atoms(sp.Symbol)]):
        raise ValueError(clash)
    if isinstance(g, sp.Integral) and g.variables == [x] and not g.args[1].has(function.func):
        g = -g.function if g.has_reversed_limits else g.function
    g = g.replace(lambda part: isinstance(part, sp.Derivative), lambda part: part.doit())
    elsewhere = {f for f in g.atoms(AppliedUndef) if f.name == function.name} - {function}
    over_x = [part for part in g.atoms(*SERIES) if x in part.variables]
    binders = [*over_x, *g.atoms(sp.Integral, sp.Subs, sp.Limit)]
    if elsewhere or any(part.has(function) for part in binders):
        raise ValueError(f"the integrand may hold only {function} and its derivatives at {x}")
    orders = [d.derivative_count for d in g.atoms(sp.Derivative) if d.expr == function]
    if not all(sp.S(order).is_Integer for order in orders):
        raise ValueError("the order of each derivative must be a number")
    slots = {function.diff(x, n): sp.Dummy(real=True) for n in range(max([0, *orders]) + 1)}
    masked, back = g.xreplace(slots), {slot: part for part, slot in slots.items()}
    moving = {x} if orders else set()  # the formula integrates by parts, which a jump would spoil
    for part in masked.atoms(*KINKED, *JUMPING):
        if part.has(*back, *moving):
            raise ValueError(f"the integrand must be smooth, and {part.xreplace(back)} may not be")
    return sp.Add(
        *((-1) ** n * masked.diff(slot).xreplace(back).diff(x, n) for n, slot in enumerate(back))
    )


def _scalar(thing: Expr) -> Expr:
    found = sp.sympify(thing, strict=True)
    if not isinstance(found, Expr) or found.is_Matrix:
        raise ValueError(f"expected an expression whose value is one number, not {thing}")
    return found


def _lagrangian(f: Expr, constraints: Several, variables: Several) -> tuple[list[Expr], ...]:
    listed, xs = (
        list(x) if isinstance(x, (Iterable, sp.MatrixBase)) else [x]
        for x in (constraints, variables)
    )
    gs = [g.lhs - g.rhs if isinstance(g, sp.Eq) else g for g in listed]
    if not all(isinstance(g, Expr) for g in gs):
        raise ValueError("a constraint is an expression g, meaning g = 0, or an equation Eq(a, b)")
    if clash := namesakes(sp.Tuple(f, *gs, *xs).free_symbols):
        raise ValueError(clash)
    f, *gs = sp.Tuple(_scalar(f), *gs).replace(lambda e: isinstance(e, SERIES), lambda e: e.doit())
    bound = (letter for part in sp.Tuple(f, *gs).atoms(*SERIES) for letter in part.variables)
    if sp.Tuple(*xs).has(*bound):  # SymPy would differentiate every term by its own entry
        raise ValueError("a variable's index is also summed over; give it another letter")
    names = ["lambda"] if len(gs) == 1 else [f"lambda_{n}" for n in range(1, len(gs) + 1)]
    if {s.name for s in sp.Tuple(f, *gs).free_symbols} & set(names):
        raise ValueError(f"the multipliers are called {', '.join(names)}; rename that symbol")
    multipliers = [sp.Symbol(name, real=True) for name in names]
    total = f + sp.Add(*(m * g for m, g in zip(multipliers, gs)))
    return [sp.diff(total, x) for x in xs] + gs, xs + multipliers


def lagrange_conditions(f: Expr, constraints: Several, variables: Several) -> list[sp.Eq]:
    """∂Λ/∂x = 0 for each variable, then each g = 0, where Λ = f + Σ λ g."""
    return [sp.Eq(e, 0, evaluate=False) for e in _lagrangian(f, constraints, variables)[0]]


def lagrange_candidates(f: Expr, constraints: Several, variables: Several) -> list[dict]:
    """The real solutions that SymPy finds of those equations, each with its multipliers.

    Every part of f, of the constraints and of their derivatives has a real value at each.
    They are candidates only: minima and saddles are among them, and a point where the constraints'
    gradients are dependent may be an extremum without being one.
    """
    equations, unknowns = _lagrangian(f, constraints, variables)
    inside = {x.base if isinstance(x, sp.Indexed) else x for x in unknowns}
    if any(part.has(*inside) for part in sp.Tuple(*equations).atoms(*SERIES)):
        raise ValueError("SymPy cannot solve for a variable inside a sum of symbolic length")
    try:
        # `solve` silently drops the roots of a polynomial that has no formula for them.
        with suppress(NotImplementedError, sp.PolynomialError, GeneratorsError):
            sp.solve_poly_system(
                [sp.numer(e.together()) for e in equations], *unknowns, strict=True
            )
        solutions = sp.solve(equations, unknowns, dict=True)
    except (NotImplementedError, UnsolvableFactorError):
        raise ValueError("SymPy cannot solve these conditions in closed form") from None
    every_part = [*unknowns, *sp.preorder_traversal(sp.Tuple(f, *equations))]
    real = [s for s in solutions if all(_may_be_real(part, s) for part in every_part)]
    ordered = [{x: s[x] for x in unknowns if x in s} for s in real]
    return sorted(ordered, key=lambda s: sp.default_sort_key(tuple(s.values())))


def _may_be_real(part: sp.Basic, point: Mapping[Expr, Expr]) -> bool:
    if not isinstance(part, Expr):
        return True
    value = part.subs(point, simultaneous=True)
    value = value.evalf(chop=True) if value.is_number and value.is_real is None else value
    return value.is_real is not False and not value.has(sp.nan, sp.zoo)
