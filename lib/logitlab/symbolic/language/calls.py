"""The meaning of each call: functions, sums, integrals, derivatives and limits."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import sympy as sp
from sympy import Expr

from ..errors import DerivationError
from ..prover.rules.limits import approach
from . import tensors
from .calculus import derivative, regularity, variation
from .declarations import ENTRYWISE
from .facts import Fact, range_facts
from .meaning import MOST_VALUES, Bindings, Condition, Meaning
from .syntax import BINDERS, Tree, assignment, called, head, items, name_in, primed, text_of
from .tensors import Tensor, entrywise
from .terms import (
    ZERO,
    Apply,
    Delta,
    Integral,
    Inverse,
    Limit,
    Magnitude,
    Matrix,
    Maximum,
    Variable,
    copy_of,
    is_infinite,
    is_whole,
    parts,
    product,
    substitute,
    symbols,
    total,
    values_of,
    variable,
)

TWO_ARGUMENTS = ("max", "min", "delta", "xlogy", "dot", "outer")
ON_ARRAYS = ("dot", "outer", "norm", "softmax", "lse", "eye", "inv", "det")


@dataclass(frozen=True)
class Function:
    """A function given by a formula, put in the place of an unspecified one."""

    parameters: tuple[Variable, ...]
    body: Expr


def call(meaning: Meaning, tree: ast.Call, env: Bindings) -> Tensor:
    name, args = called(tree), tree.args
    if name in BINDERS and len(args) > 1:
        return _bound(meaning, name, args[0], args[1:], env)
    if name in ("diff", "grad", "hessian") and len(args) > 1:
        return _derivatives(meaning, args[0], args[1:] * (2 if name == "hessian" else 1), env)
    if name == "at" and len(args) > 1:
        pairs = map(assignment, args[1:])
        values = {head(a)[0]: replacement(meaning, a, b, env) for a, b in pairs}
        return meaning.value(args[0], meaning.bind(env, values))
    if name == "limit" and len(args) in (3, 4):
        return _limit(meaning, tree, env)
    if name == "variation" and len(args) == 2:
        return _variation(meaning, args[0], args[1], env)
    values_in = [meaning.value(arg, env) for arg in args]
    match tree.func:
        case ast.Call(ast.Name("partial"), [ast.Name(name), *slots]):
            positions = [meaning.number(slot, env) - 1 for slot in slots]
            if not all(position in range(len(args)) for position in positions):
                raise DerivationError(f"`{text_of(tree)}` has no such argument")
        case ast.Name(written):
            name, count = primed(written)
            positions = [0] * count
            if count and len(args) != 1:
                raise DerivationError(f"a prime needs a function of one number: `{text_of(tree)}`")
        case _:
            raise DerivationError(f"`{text_of(tree.func)}` is not a function")

    def apply(inputs: Sequence[Tensor], positions: Sequence[int]) -> Tensor:
        if not positions:
            return _apply(meaning, name, inputs, tree, env)
        if name not in ENTRYWISE and meaning.vocabulary[name].body and any(a.axes for a in inputs):
            raise DerivationError(f"`{text_of(tree)}` needs numbers for arguments")
        n = positions[0]

        def moved(nudge: Expr) -> Tensor:
            shifted = entrywise(lambda x: x + nudge, inputs[n])
            return apply([*inputs[:n], shifted, *inputs[n + 1 :]], positions[1:])

        return _slope(meaning, moved)

    return apply(values_in, positions)


def _apply(
    meaning: Meaning, name: str, inputs: Sequence[Tensor], tree: ast.Call, env: Bindings
) -> Tensor:
    built_in = name in ENTRYWISE or name in ON_ARRAYS
    if not built_in and (
        name not in meaning.vocabulary.names or meaning.vocabulary[name].form != "()"
    ):
        hint = "O(...) must come last in a line" if name == "O" else "is a * missing?"
        raise DerivationError(f"`{text_of(tree)}` does not call a known function properly; {hint}")
    wanted = 1 + (name in TWO_ARGUMENTS) if built_in else len(meaning.vocabulary[name].arguments)
    if len(inputs) != wanted and not (name in ("max", "min") and len(inputs) > 2):
        raise DerivationError(f"`{text_of(tree)}` should have {wanted} argument(s)")
    if name in ("inv", "det"):
        return _square(meaning, name, inputs[0], text_of(tree.args[0]))
    if name in ON_ARRAYS:
        found = getattr(tensors, name)(*inputs)
        if name == "norm":
            length = tensors.squared_length(inputs[0])
            meaning.need(length, ">", f"`{text_of(tree)} > 0`", "kink")
        elif name in ("softmax", "lse", "eye"):
            last = (found if name == "eye" else inputs[0]).axes[-1]
            meaning.need(last.high - last.low, ">=", f"`{text_of(tree)}` to have an entry")
        return found
    if built_in:
        return entrywise(partial(_elementary, meaning, name, text_of(tree.args[-1])), *inputs)
    entry = meaning.vocabulary[name]
    if name in env:
        parameters, body = env[name].parameters, env[name].body
        return entrywise(lambda *xs: substitute(body, dict(zip(parameters, xs))), *inputs)
    if entry.body is not None:
        values = dict(zip(map(name_in, entry.arguments), inputs))
        return meaning.value(entry.body, meaning.bind(env, values))
    return entrywise(partial(Apply, meaning.symbol(name), sp.Tuple(*[0] * wanted)), *inputs)


def _elementary(meaning: Meaning, name: str, text: str, x: Expr, *more: Expr) -> Expr:
    match name:
        case "exp" | "sin" | "cos":
            return getattr(sp, name)(x)
        case "log":
            meaning.need(x, ">", f"`{text} > 0`")
            return sp.log(x)
        case "sqrt":
            return meaning.power(x, sp.S.Half, text)
        case "sigma":
            return 1 / (1 + sp.exp(-x))
        case "tanh":
            return 1 - 2 / (1 + sp.exp(2 * x))
        case "softplus":
            return sp.log(1 + sp.exp(x))
        case "logit":
            meaning.need(x, ">", f"`{text} > 0`")
            meaning.need(1 - x, ">", f"`{text} < 1`")
            return sp.log(x / (1 - x))
        case "delta":
            if not (is_whole(x) and is_whole(more[0])):
                raise DerivationError("delta compares two whole numbers")
            return Delta(x, more[0])
        case "xlogy":
            return meaning.cases(
                Fact(x, "="),
                lambda: Tensor(ZERO),
                lambda: Tensor(x * _elementary(meaning, "log", text, more[0])),
                "the factor of xlogy not to be 0",
            ).entry
        case "abs":
            meaning.need(x, "!=", f"`{text} != 0`", "kink")
            return Magnitude(x)
    sign = -1 if name == "min" else 1
    for other in more or (ZERO,):
        meaning.need(x - other, "!=", f"to stay off the kink of {name} at `{text}`", "kink")
        x = sign * Maximum(sign * x, sign * other)
    return x


def _square(meaning: Meaning, name: str, matrix: Tensor, text: str) -> Tensor:
    if (explicit := tensors.written_out(matrix)) is not None:
        if explicit.rows > 5:
            raise DerivationError("inv and det are written out for at most five rows")
        determinant = tensors.determinant(explicit)
        if name == "det":
            return Tensor(determinant)
        meaning.need(determinant, "!=", f"`invertible({text})`", "invertible")
        return entrywise(lambda x: x / determinant, tensors.adjugate(explicit))
    if name == "det":
        raise DerivationError("det needs a matrix of fixed size")
    axes = tuple(map(copy_of, matrix.axes))
    inverse = Tensor(Inverse(Matrix.over(matrix.axes, matrix.entry), *axes), axes)
    for both in (tensors.times(matrix, inverse), tensors.times(inverse, matrix)):
        meaning.need(both.entry - Delta(*both.axes), "=", f"`invertible({text})`", "invertible")
    return inverse


def _bound(
    meaning: Meaning, kind: str, body: Tree, ranges: Sequence[Tree], env: Bindings
) -> Tensor:
    """A sum, product or integral. The first range is the outermost."""
    if not ranges:
        return meaning.value(body, env)
    letter, *ends = items(ranges[0])
    name, whole = name_in(letter), kind != "Integral"
    if len(ends) not in (0, 2):
        raise DerivationError(f"a range is written (letter, from, to), not {text_of(ranges[0])}")
    if ends:
        low, high = ((meaning.number if whole else meaning.end)(end, env) for end in ends)
    else:
        declared = meaning.ranging(name, env if not whole else meaning.base)
        low, high = declared.low, declared.high
        if whole != bool(declared.is_integer):
            raise DerivationError(f"{kind} cannot run over {name}")
    if whole and not (is_whole(low) and is_whole(high)) or low is sp.oo or high is -sp.oo:
        raise DerivationError(f"the ends of the range of {name} are not fit for a {kind}")
    if not (is_infinite(low) or is_infinite(high)):
        meaning.need(high - low + int(whole), ">=", f"the range of {name} to run upwards")
    x = variable(low, high, whole=whole)

    def inside(point: Expr) -> Tensor:
        return _bound(meaning, kind, body, ranges[1:], meaning.bind(env, {name: Tensor(point)}))

    if (values := values_of(x)) is not None:
        if len(values) > MOST_VALUES:
            raise DerivationError(
                f"at most {MOST_VALUES} terms are written out; use a symbolic size"
            )
        return entrywise(sp.Add if kind == "Sum" else sp.Mul, *map(inside, values))
    found = inside(x)
    if kind == "Product":
        meaning.need(found.entry, "!=", f"`{text_of(body)} != 0`", "kink")
    if whole:
        return Tensor((total if kind == "Sum" else product)(x, found.entry), found.axes)
    integral = Integral.over([x], found.entry)
    meaning.need(integral, "=", f"the integral of `{text_of(body)}` to converge", "converges")
    return Tensor(integral, found.axes)


def _slope(meaning: Meaning, moved: Callable[[Expr], Tensor]) -> Tensor:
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
            need = condition.need.replace("to converge", "to be fit to differentiate")
            nudges = (*condition.nudges, nudge)
            meaning.conditions.append(replace(condition, need=need, nudges=nudges))
        elif condition.kind == "exists" or fact.relation == "=" or condition.far is not None:
            raise DerivationError(
                "a limit, or an inverse of symbolic size, cannot be differentiated"
            )
        else:
            strict = Fact(substitute(fact.term, rest), ">" if ">" in fact.relation else "!=")
            need = condition.need.replace(">=", ">")
            if condition.kind == "kink" or strict.relation != fact.relation:
                need += " for the derivative to exist"
            meaning.conditions.append(replace(condition, fact=strict, need=need, kind="sign"))
    return Tensor(substitute(derivative(value.entry, nudge), rest), value.axes)


def _derivatives(meaning: Meaning, body: Tree, wrt: Sequence[Tree], env: Bindings) -> Tensor:
    if not wrt:
        return meaning.value(body, env)
    name, form, where = head(wrt[-1])
    declared = meaning.vocabulary.names.get(name)
    if form == "()" or declared and declared.kind in ("index", "size", "integer"):
        raise DerivationError(f"cannot differentiate with respect to `{text_of(wrt[-1])}`")
    whole = meaning.lookup(name, env).fresh()
    indices = [meaning.number(index, env) for index in where]
    free = meaning.pick(whole, indices, wrt[-1]).axes
    direction = sp.Mul(*map(Delta, whole.axes, (*indices, *free)))

    def moved(nudge: Expr) -> Tensor:
        step = Tensor(nudge * direction, whole.axes)
        if ("nudge", name) in env:
            step = entrywise(sp.Add, step, env["nudge", name])
        return _derivatives(meaning, body, wrt[:-1], {**env, ("nudge", name): step})

    slope = _slope(meaning, moved)
    return Tensor(slope.entry, (*slope.axes, *free))


def _limit(meaning: Meaning, tree: ast.Call, env: Bindings) -> Tensor:
    body, letter, target, *side = tree.args
    point = meaning.end(target, env)
    sides = {"": (1, -1), "'+'": (1,), "'-'": (-1,)}.get("".join(map(ast.unparse, side)))
    if sides is None:
        raise DerivationError('the side of a limit is "+" or "-"')
    found = []
    for sign in sides[:1] if is_infinite(point) else sides:
        w = variable(ZERO)
        with meaning.collecting() as inner:
            path = {name_in(letter): Tensor(approach(point, sign, w))}
            value = meaning.value(body, meaning.bind(env, path))
        for c in inner:
            moving = w in symbols(c.fact.term) and c.far is None
            meaning.conditions.append(replace(c, far=w) if moving else c)
        found.append(Tensor(Limit.over([w], value.entry), value.axes))
        meaning.need(found[-1].entry, "=", f"`{text_of(tree)}` to exist", "exists")
    if len(found) == 2:
        gap = entrywise(lambda a, b: a - b, *found).entry
        meaning.need(gap, "=", f"`{text_of(tree)}` to be the same from both sides", "agree")
    return found[0]


def _variation(meaning: Meaning, functional: Tree, wrt: Tree, env: Bindings) -> Tensor:
    name, form, where = head(wrt)
    if form != "()" or len(where) != 1 or name in env or meaning.vocabulary[name].body:
        raise DerivationError("variation is taken with respect to an unspecified function f(x)")
    point, value = meaning.number(where[0], env), meaning.number(functional, env)
    function = meaning.symbol(name)
    for integral in parts(value, Integral):
        (x,), body = integral.opened()
        if function in symbols(body):
            need = f"`{text_of(where[0])}` to be inside the range of the integral"
            meaning.conditions += [Condition(fact, need) for fact in range_facts(x, point)]
            smooth = regularity(body, {function}, smooth=True)
            meaning.conditions += [Condition(fact, "a smooth integrand") for fact in smooth]
    masks = {
        part: sp.Dummy(real=True) for part in parts(value, Integral) if function in symbols(part)
    }
    back = {mask: part for part, mask in masks.items()}
    for fact in regularity(value.xreplace(masks), set(back), smooth=True):
        meaning.need(substitute(fact.term, back), fact.relation, "a smooth functional")
    return Tensor(variation(value, function, point))


def replacement(
    meaning: Meaning, target: Tree, value: Tree, env: Bindings, owner: Meaning | None = None
) -> Tensor | Function:
    """What `x = value`, `q[k] = value` or `f(u) = value` puts in the place of a name.

    The name belongs to the owner's scope, which differs from the value's when a result is cited.
    """
    name, form, arguments = head(target)
    owner = owner or meaning
    letters = list(map(name_in, arguments))
    entry = owner.vocabulary.names.get(name)
    if (form == "()") != bool(entry and entry.form == "()"):
        raise DerivationError(f"`{text_of(target)}` does not have the form that {name} was given")
    if entry and form == "()":
        if len(letters) != len(entry.arguments):
            raise DerivationError(f"`{text_of(target)}` has the wrong number of arguments")
        parameters = tuple(variable() for _ in letters)
        inner = meaning.bind(env, {a: Tensor(p) for a, p in zip(letters, parameters)})
        body = meaning.number(value, inner)
        # `at` may have to differentiate the formula; a citation checks what its source needs.
        if owner is meaning:
            meaning.conditions += [
                Condition(fact, f"`{text_of(value)}` to be smooth")
                for fact in regularity(body, set(parameters), smooth=True)
            ]
        return Function(parameters, body)
    with owner.collecting():
        old = owner.lookup(name, owner.base).fresh() if entry else Tensor(ZERO)
    axes = old.axes[: len(letters)]
    found = meaning.value(value, meaning.bind(env, {a: Tensor(x) for a, x in zip(letters, axes)}))
    found = found.fresh()
    found = Tensor(found.entry, (*axes, *found.axes))
    if not found.axes:
        return Tensor(found.entry, old.axes)
    if found.shape != old.shape or len(letters) > len(old.axes):
        raise DerivationError(f"{name} has the shape {old}, but `{text_of(value)}` has {found}")
    return found
