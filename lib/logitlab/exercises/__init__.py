"""Exercises that mark themselves and say why. See docs/exercises.md.

Each name is imported when it is first asked for, so that the page can mark code without
downloading SymPy.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "choice": ["Choice"],
    "code": ["Code", "Raised", "run"],
    "derive": ["Derive"],
    "domains": ["POSITIVE", "REAL", "Integers", "Interval", "OneOf"],
    "exercise": ["Exercise"],
    "formula": ["Formula"],
    "number": ["Number"],
    "proof": ["Proof"],
    "typed.from_sympy": ["as_text"],
    "vector": ["Vector"],
    "verdict": ["Unreadable", "Verdict"],
    "wrong_line": ["WrongLine"],
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
