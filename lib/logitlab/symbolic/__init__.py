"""Derivations that are checked step by step, and shown as they were checked.

`Scope.derive` is the way in; docs/derivations.md describes it. Text is read by `language`, proved
by `prover` and tried at numbers by `second`; `verdicts` joins the two.
"""

from .audit import Line
from .errors import DerivationError
from .records import index
from .records.derivation import Derivation, result
from .scope import Scope, argued, assumed, by, numerically, theorem, use, when
from .tools.check import Check, check
from .tools.curvature import curvature_bound
from .tools.stationary import functional_derivative, lagrange_candidates, lagrange_conditions

__all__ = [
    "Check",
    "Derivation",
    "DerivationError",
    "Line",
    "Scope",
    "argued",
    "assumed",
    "by",
    "check",
    "curvature_bound",
    "functional_derivative",
    "index",
    "lagrange_candidates",
    "lagrange_conditions",
    "numerically",
    "result",
    "theorem",
    "use",
    "when",
]
