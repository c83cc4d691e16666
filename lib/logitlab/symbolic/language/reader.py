"""The whole language: each kind of call is sent to the code that gives it its meaning."""

import ast
from collections.abc import Sequence

from sympy import Expr

from ..errors import DerivationError
from . import analysis, functions
from .declarations import ENTRYWISE
from .meaning import Bindings, Meaning
from .syntax import BINDERS, DERIVATIVES, assignment, called, head, name_in, primed, text_of
from .tensors import Tensor, entrywise


class Reader(Meaning):
    def call(self, tree: ast.Call, env: Bindings) -> Tensor:
        name, (body, *rest) = called(tree), tree.args
        if name in BINDERS:
            return analysis.binder(self, name, body, rest, env)
        if name in DERIVATIVES:
            return analysis.derivatives(self, body, rest * (2 if name == "hessian" else 1), env)
        if name == "limit":
            return analysis.limit(self, tree, env)
        if name == "variation":
            return analysis.variation_of(self, body, rest[0], env)
        if name == "at":
            changes = map(assignment, rest)
            values = {head(a)[0]: analysis.replacement(self, a, b, env) for a, b in changes}
            if len(values) < len(rest):
                raise DerivationError(f"`{text_of(tree)}` gives one name two values")
            return self.value(body, self.bind(env, values))
        return self._function(tree, env)

    def _function(self, tree: ast.Call, env: Bindings) -> Tensor:
        """f(x), f′(x) or partial(g, 1)(u, v)."""
        if isinstance(tree.func, ast.Call):
            name = name_in(tree.func.args[0])
            positions = [self.number(slot, env) - 1 for slot in tree.func.args[1:]]
            if not all(position in range(len(tree.args)) for position in positions):
                raise DerivationError(f"`{text_of(tree)}` has no such argument")
        else:
            name, primes = primed(name_in(tree.func))
            positions = [0] * primes
            if primes and len(tree.args) != 1:
                raise DerivationError(f"a prime needs a function of one number: `{text_of(tree)}`")
        given = [self.value(arg, env) for arg in tree.args]
        is_defined = bool(positions) and name not in ENTRYWISE and self.vocabulary[name].body
        if is_defined and any(value.axes for value in given):
            raise DerivationError(f"`{text_of(tree)}` needs numbers for arguments")

        def differentiated(inputs: Sequence[Tensor], positions: Sequence[int]) -> Tensor:
            if not positions:
                return functions.applied(self, name, inputs, tree, env)
            n = positions[0]

            def moved(nudge: Expr) -> Tensor:
                shifted = entrywise(lambda x: x + nudge, inputs[n])
                return differentiated([*inputs[:n], shifted, *inputs[n + 1 :]], positions[1:])

            return analysis.slope_of(self, moved)

        return differentiated(given, positions)
