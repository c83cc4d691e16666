"""The second checker: it reads a record's text for itself and tries each step at numbers.

It shares no code with the prover or with `language`, so that one misreading cannot fool both.
`trial` is the way in.
"""

from .findings import Counterexample, Finding
from .formula import as_function
from .trial import PRECISE, QUICK, THOROUGH, Effort, Trial

__all__ = [
    "PRECISE",
    "QUICK",
    "THOROUGH",
    "Counterexample",
    "Effort",
    "Finding",
    "Trial",
    "as_function",
]
