"""The meaning of what binds or moves a name: sums, integrals, derivatives, limits and `at`."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace

import sympy as sp
from sympy import Expr

from .. import effort
from ..errors import DerivationError
from .building import measure, product, substitute, total
from .calculus import derivative, regularity, variation
from .facts import Fact, range_facts
from .functions import Formula
from .meaning import Bindings, Condition, Meaning
from .subterms import parts
from .syntax import Tree, head, items, name_in, text_of
from .tensors import Tensor, entrywise, refuse_square
from .terms import (
    ZERO,
    Apply,
    Delta,
    Integral,
    Limit,
    Variable,
    extent_of,
    is_infinite,
    is_whole,
    order_of,
    symbols,
    values_of,
    variable,
)
from .tex import Printer

COST_OF_A_LIMIT = 20
NESTED = "an integral that is nested with another range or a limit cannot be differentiated"


def _moving_number(meaning: Meaning, letter: Tree) -> str:
    entry = meaning.vocabulary.names.get(name_in(letter))
    if entry and (entry.form or entry.body and Printer(meaning.vocabulary).rank(letter)):
        raise DerivationError(f"a range or a limit moves one number, and `{entry.key}` is not one")
    return name_in(letter)


def binder(meaning: Meaning, kind: str, body: Tree, ranges: list[Tree], env: Bindings) -> Tensor:
    """A sum, product or integral. The first range is the outermost."""
    if not ranges:
        return meaning.value(body, env)
    letter, *ends = items(ranges[0])
    name, whole = _moving_number(meaning, letter), kind != "Integral"
    if ends:
        low, high = ((meaning.number if whole else meaning.end)(end, env) for end in ends)
    else:
        declared = meaning.ranging(name, env)
        low, high = declared.low, declared.high
        if whole != bool(declared.is_integer):
            raise DerivationError(f"{kind} cannot run over {name}")
    if (whole and not (is_whole(low) and is_whole(high))) or low is sp.oo or high is -sp.oo:
        raise DerivationError(f"the ends of the range of {name} are not fit for a {kind}")
    x = variable(low, high, whole=whole)
    meaning.need(extent_of(x), ">=", f"the range of {name} to run upwards")

    def inside(point: Expr) -> Tensor:
        found = binder(meaning, kind, body, ranges[1:], meaning.bind(env, {name: Tensor(point)}))
        if kind == "Product":
            refuse_square("a product of square matrices", found)
        return found

    if values := values_of(x):
        return entrywise(sp.Add if kind == "Sum" else sp.Mul, *map(inside, values))
    with meaning.collecting() as inner:
        found = inside(x)
    if values is not None:  # the range is empty, and the body gives only its shape
        return Tensor(sp.Add() if kind == "Sum" else sp.Mul(), found.axes)
    meaning.conditions += [c.under(x) for c in inner]
    if kind == "Product":
        meaning.need(found.entry, "!=", f"`{text_of(body)} != 0`", "kink")
    if whole:
        return Tensor((total if kind == "Sum" else product)(x, found.entry), found.axes)
    integral = Integral.over([x], found.entry)
    meaning.need(integral, "=", f"the integral of `{text_of(body)}` to converge", "converges")
    return Tensor(integral, found.axes)


def slope_of(meaning: Meaning, moved: Callable[[Expr], Tensor]) -> Tensor:
    """The derivative at 0 in a nudge. Conditions that the nudge disturbs must hold strictly."""
    nudge = sp.Dummy("nudge", real=True)
    rest = {nudge: ZERO}
    with meaning.collecting() as inner:
        value = moved(nudge)
    for condition in inner:
        fact = condition.fact
        guards = tuple(Fact(substitute(g.term, rest), g.relation) for g in condition.guards)
        condition = replace(condition, guards=guards)
        if nudge not in symbols(fact.term):
            meaning.conditions.append(condition)
        elif condition.kind == "converges":
            if any(not x.is_integer for x in condition.inside):
                raise DerivationError(NESTED)
            need = condition.need.replace("to converge", "to be fit to differentiate")
            nudges = (*condition.nudges, nudge)
            meaning.conditions.append(replace(condition, need=need, nudges=nudges))
        elif condition.kind == "exists" or fact.relation == "=" or condition.far is not None:
            raise DerivationError("a limit or an inverse of symbolic size cannot be differentiated")
        else:
            meaning.smoothness.note_moved(fact.term, {nudge})
            closed = _closed_range(condition, nudge)
            condition = replace(condition, inside=tuple(closed.get(x, x) for x in condition.inside))
            meaning.conditions.append(_strictly(condition, substitute(fact.term, closed | rest)))
            term, points = substitute(fact.term, closed), set(closed.values())
            _need_continuity(meaning, condition, term, points, rest)
    slope = derivative(value.entry, nudge)
    measure(slope)
    meaning.smoothness.note_derivatives(slope)
    return Tensor(substitute(slope, rest), value.axes)


def _strictly(condition: Condition, term: Expr) -> Condition:
    strict = Fact(term, ">" if ">" in condition.fact.relation else "!=")
    need = condition.need.replace(">=", ">")
    if condition.kind == "kink" or strict.relation != condition.fact.relation:
        need += " for the derivative to exist"
    return replace(condition, fact=strict, need=need, kind="sign")


def _need_continuity(
    meaning: Meaning, condition: Condition, term: Expr, points: set[Expr], rest: dict[Expr, Expr]
) -> None:
    """A term may be positive all along a range and yet leave no margin, unless it is continuous."""
    meaning.smoothness.note_moved(term, points)
    need = f"{condition.need}, with continuity along the range"
    for fact in regularity(term, points, smooth=False):
        at_rest = Fact(substitute(fact.term, rest), fact.relation)
        meaning.conditions.append(replace(condition, fact=at_rest, need=need, kind="sign"))


def _closed_range(condition: Condition, nudge: Expr) -> dict[Expr, Expr]:
    """One small nudge must suit all the points of an integral, so its ends count too."""
    factors = sp.Mul.make_args(condition.fact.term)
    moved = [f for f in factors if nudge in symbols(f) and not isinstance(f, sp.exp)]
    inside = condition.inside
    if all(x.is_integer for x in inside) or symbols(sp.Tuple(*moved)).isdisjoint(inside):
        return {}
    if len(inside) > 1:
        raise DerivationError(NESTED)
    (x,) = inside
    if is_infinite(x.low) or is_infinite(x.high):
        raise DerivationError(f"it needs {condition.need} under a nudge, on an endless range")
    return {x: variable(x.low, x.high, closed=True)}


def derivatives(meaning: Meaning, body: Tree, wrt: Sequence[Tree], env: Bindings) -> Tensor:
    if not wrt:
        return meaning.value(body, env)
    name, form, where = head(wrt[-1])
    declared = meaning.vocabulary.names.get(name)
    if form == "()" or (declared and declared.kind in ("index", "size", "integer")):
        raise DerivationError(f"cannot differentiate with respect to `{text_of(wrt[-1])}`")
    meaning.require_movable(name)
    whole = meaning.lookup(name, env).fresh()
    indices = [meaning.number(index, env) for index in where]
    free = meaning.pick(whole, indices, wrt[-1]).axes
    direction = sp.Mul(*map(Delta, whole.axes, (*indices, *free)))

    def moved(nudge: Expr) -> Tensor:
        step = Tensor(nudge * direction, whole.axes)
        if ("nudge", name) in env:
            step = entrywise(sp.Add, step, env["nudge", name])
        return derivatives(meaning, body, wrt[:-1], {**env, ("nudge", name): step})

    slope = slope_of(meaning, moved)
    return Tensor(slope.entry, (*slope.axes, *free))


def approach(point: Expr, side: int, w: Variable) -> Expr:
    """A path that tends to the point, from above if the side is 1, as w grows."""
    return w * sp.sign(point) if is_infinite(point) else point + side / w


def limit(meaning: Meaning, tree: ast.Call, env: Bindings) -> Tensor:
    body, letter, target, *side = tree.args
    point = meaning.end(target, env)
    sides = {"": (1, -1), "'+'": (1,), "'-'": (-1,)}["".join(map(ast.unparse, side))]
    name = _moving_number(meaning, letter)

    def need(term: Expr, what: str, kind: str) -> None:
        meaning.need(term, "=", f"`{text_of(tree)}` {what}", kind, tree)

    found = []
    for sign in sides[:1] if is_infinite(point) else sides:
        w = variable(ZERO)
        with meaning.collecting() as inner:
            path = {name: Tensor(approach(point, sign, w))}
            value = meaning.value(body, meaning.bind(env, path))
        effort.spend(COST_OF_A_LIMIT + len(inner))
        for c in inner:
            moving = w in symbols(c.fact.term) and c.far is None
            meaning.conditions.append(replace(c, far=w if moving else c.far).under(w))
        found.append(Tensor(Limit.over([w], value.entry), value.axes))
        need(found[-1].entry, "to exist", "exists")
    if len(found) == 2:
        gap = entrywise(lambda a, b: a - b, *found).entry
        need(gap, "to be the same from both sides", "agree")
    return found[0]


def variation_of(meaning: Meaning, functional: Tree, wrt: Tree, env: Bindings) -> Tensor:
    """The integrands must be smooth in f, and continuous in x; smooth in x too, if they hold f′."""
    name, form, where = head(wrt)
    entry = meaning.vocabulary[name]
    is_free = entry.kind in ("real", "positive", "nonnegative") and name not in env
    if not (is_free and form == entry.form == "()" and len(where) == len(entry.arguments) == 1):
        raise DerivationError("variation is taken with respect to an unspecified function f(x)")
    point, function = meaning.number(where[0], env), meaning.symbol(name)
    with meaning.collecting() as inner:
        value = meaning.number(functional, env)
    meaning.conditions += inner
    for condition in (c for c in inner if function in symbols(c.fact.term)):
        term, points = condition.fact.term, [x for x in condition.inside if not x.is_integer]
        if points:  # a change in f spreads past the edge of a case
            condition = replace(condition, guards=())
        if condition.kind == "converges":  # even an integral that cancels must have a fit form
            variation(term, function, point)
            points, term = term.opened()
        else:
            meaning.conditions.append(_strictly(condition, term))
        _need_continuity(meaning, condition, term, set(points), {})
    masks = {p: sp.Dummy(real=True) for p in parts(value, Integral) if function in symbols(p)}
    for integral in masks:
        (x,), body = integral.opened()
        need = f"`{text_of(where[0])}` to be inside the range of the integral"
        meaning.conditions += [Condition(fact, need) for fact in range_facts(x, point)]
        by_parts = any(call.args[0] == function and order_of(call) for call in parts(body, Apply))
        smooth = [*regularity(body, {function}, smooth=True), *regularity(body, {x}, by_parts)]
        meaning.conditions += [Condition(fact, "a smooth integrand") for fact in smooth]
        for fact in regularity(body, {x}, smooth=True):  # in case the point itself is nudged
            meaning.need(substitute(fact.term, {x: point}), fact.relation, "no kink", "kink")
    back = {mask: part for part, mask in masks.items()}
    for fact in regularity(value.xreplace(masks), set(back), smooth=True):
        meaning.need(substitute(fact.term, back), fact.relation, "a smooth functional")
    found = variation(value, function, point)
    meaning.smoothness.note_derivatives(found)
    return Tensor(found)


def replacement(
    meaning: Meaning, target: Tree, value: Tree, env: Bindings, owner: Meaning | None = None
) -> Tensor | Formula:
    """What `x = value`, `q[k] = value` or `f(u) = value` puts in the place of a name.

    The name belongs to the owner's scope, which differs from the value's when a result is cited.
    """
    name, form, arguments = head(target)
    owner = owner or meaning
    letters = list(map(name_in, arguments))
    entry = owner.vocabulary.names.get(name)
    if (form == "()") != bool(entry and entry.form == "()"):
        raise DerivationError(f"`{text_of(target)}` does not have the form that {name} was given")
    if len(set(letters)) < len(letters):
        raise DerivationError(f"`{text_of(target)}` repeats a letter")
    meaning.vocabulary.refuse_capture(text_of(target), arguments, value)
    if entry and form == "()":
        if len(letters) != len(entry.arguments):
            raise DerivationError(f"`{text_of(target)}` has the wrong number of arguments")
        if entry.body and Printer(owner.vocabulary).rank(entry.body):
            raise DerivationError(f"the values of {name} are arrays, so it cannot be replaced")
        parameters = tuple(variable() for _ in letters)
        inner = meaning.bind(env, {a: Tensor(p) for a, p in zip(letters, parameters)})
        with meaning.collecting() as conditions:
            body = meaning.number(value, inner)
        meaning.conditions += [c.under(*parameters) for c in conditions]
        # `at` may have to differentiate the formula; a citation checks what its source needs.
        integrals = [c.fact.term for c in conditions if c.kind == "converges"]  # which may cancel
        for term in (body, *integrals) if owner is meaning else ():
            meaning.smoothness.note_moved(term, set(parameters))
            for fact in regularity(term, set(parameters), smooth=True):
                meaning.need(fact.term, fact.relation, f"`{text_of(value)}` to be smooth")
        return Formula(parameters, body)
    with owner.collecting():
        old = owner.lookup(name, owner.base).fresh() if entry else Tensor(ZERO)
    if owner is meaning and name in env and env[name].shape != old.shape:
        raise DerivationError(f"`at` cannot replace {name}, a parameter of another shape here")
    axes = old.axes[: len(letters)]
    if len(axes) < len(letters):
        raise DerivationError(f"`{text_of(target)}` has too many indices")
    for letter, axis in zip(letters, axes) if owner is meaning else ():
        if letter in meaning.vocabulary.names and meaning.vocabulary[letter].is_letter:
            own = meaning.ranging(letter, env)
            if (own.low, own.high) != (axis.low, axis.high):
                raise DerivationError(f"`{text_of(target)}` must stand for every entry of {name}")
    inner = meaning.bind(env, {a: Tensor(x) for a, x in zip(letters, axes)})
    found = meaning.value(value, inner).fresh()
    found = Tensor(found.entry, (*axes, *found.axes))
    if not found.axes:
        if found.entry != 0:
            refuse_square("a number in the place of a square matrix", old)
        return Tensor(found.entry, old.axes)
    if found.shape != old.shape:
        raise DerivationError(f"{name} has the shape {old}, but `{text_of(value)}` has {found}")
    return found
