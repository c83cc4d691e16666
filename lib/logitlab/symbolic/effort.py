"""Bounds on the work of reading and proving. Work is counted and never timed.

A count gives the same verdict on every machine, and needs no signal or thread, which a browser
lacks. One unit is about the work of multiplying two monomials.
"""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from inspect import CO_GENERATOR
from typing import Any, TypeVar

from sympy import PoleError
from sympy.polys.polyerrors import BasePolynomialError

from .errors import DerivationError, Exhausted, Undecided

Result = TypeVar("Result")

FOR_A_CALL = 60_000  # one `derive`, `audit` or `check`; the book needs up to 49,000
FOR_A_SEARCH = 50_000  # one step, or one side condition
SYMPY_CALLS = 400_000  # Python calls inside one of SymPy's algorithms, which count nothing
CALLS_PER_UNIT = 20
GRACE = 1_000  # calls; a generator that is being closed would swallow an interruption
# What SymPy raises when it meets a term that it cannot handle.
SYMPY_FAILURES = (ArithmeticError, NotImplementedError, TypeError, PoleError, BasePolynomialError)


@dataclass
class Allowance:
    left: float


_current = ContextVar("allowance", default=Allowance(math.inf))  # noqa: B039
_caches: list[Any] = []


def spend(amount: float) -> None:
    current = _current.get()
    current.left -= float(amount)  # a SymPy number would make all later counting slow
    if current.left < 0:
        raise Exhausted("it takes more than the limit on the checker's effort")


@contextmanager
def allowing(amount: float) -> Iterator[Allowance]:
    """Let the work inside spend this much, out of what is left outside."""
    outer = _current.get()
    inner = Allowance(granted := min(amount, outer.left))
    token = _current.set(inner)
    try:
        yield inner
    finally:
        _current.reset(token)
        outer.left -= granted - inner.left


def remembered(function: Callable[..., Result]) -> Callable[..., Result]:
    """A cache that lasts for one call of the checker, so that no count depends on earlier calls."""
    _caches.append(cache(function))
    return _caches[-1]


@contextmanager
def limited() -> Iterator[None]:
    """One call of the checker. Whatever gives way inside leaves as a DerivationError."""
    try:
        with allowing(FOR_A_CALL):
            yield
    except (Exhausted, Undecided) as reason:
        raise DerivationError(str(reason)) from None
    except RecursionError:
        raise DerivationError("it is nested more deeply than Python's limit allows") from None
    except SYMPY_FAILURES as error:
        raise DerivationError("it holds a term that SymPy cannot work with") from error
    finally:
        for function in _caches:
            function.cache_clear()


class _Interrupt(BaseException):
    """Not an Exception, so that SymPy does not catch it."""


def ask_sympy(question: Callable[[], Result]) -> Result | None:
    """The answer of one of SymPy's algorithms, or None if it fails or makes too many calls."""
    calls, most = 0, min(SYMPY_CALLS, _current.get().left * CALLS_PER_UNIT)

    def count(frame: Any, *_: Any) -> None:
        nonlocal calls
        calls += 1
        if calls > most + (GRACE if frame.f_code.co_flags & CO_GENERATOR else 0):
            raise _Interrupt

    tracer = sys.gettrace()
    sys.settrace(count)
    try:
        return question()
    except (_Interrupt, ValueError, RecursionError, *SYMPY_FAILURES):
        return None
    finally:
        sys.settrace(tracer)
        spend(calls / CALLS_PER_UNIT)
