"""The marker's side of a student's kernel.

This file is sent to the kernel as text, so it imports nothing from logitlab. It knows the
names of the answers and the inputs to try, never what they should give. Student code can
tamper with all of it, and gains nothing that typing the same values would not.
"""

import ast
import contextlib
import ctypes
import io
import json
import numbers
import re
import signal
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

MAX_OUTPUT = 5_000_000  # characters that one cell may print
MAX_VALUES = 100_000  # numbers in one answer
MAX_TEXT = 10_000
MAX_DEPTH = 6  # of lists and dictionaries within one another
_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36

_failures: list[str] = []  # of the statements of the cell that is running
_kept: dict[str, dict[str, Any]] = {}  # for each answer, all the variables just after its cell


class TooMuchOutput(BaseException):
    """Not an Exception, so that a student's `except Exception` does not swallow it."""


class StatementsFailed(Exception):
    """Its message has a line for each statement of a cell that failed."""


class _CarryOn:
    """Rewrites a cell so that a statement that fails does not keep the next from running.

    A student's machine has packages and files that this one lacks, and a cell that ran there
    should lose only what needs them.
    """

    due = False  # magics such as %time pass their code through here too, and need it unchanged

    def visit(self, cell: ast.Module) -> ast.Module:
        if not self.due:
            return cell
        self.due, body = False, []
        for statement in (part for whole in cell.body for part in _one_import_each(whole)):
            guarded: Any = ast.parse("with __import__('_marking').noting_failure(): pass").body[0]
            guarded.body = [statement]
            body.append(statement if getattr(statement, "module", "") == "__future__" else guarded)
        cell.body = body + ast.parse("__import__('_marking').raise_failures()").body
        return cell

    def start_cell(self) -> None:
        self.due = True
        _failures.clear()


def _one_import_each(statement: ast.stmt) -> list[ast.stmt]:
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return [statement]
    fields: list[Any] = [vars(statement) | {"names": [name]} for name in statement.names]
    return [type(statement)(**of_one) for of_one in fields]


@contextlib.contextmanager
def noting_failure() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        _failures.append(" ".join(f"{type(error).__name__}: {error}".split()))


def raise_failures() -> None:
    if _failures:
        raise StatementsFailed("\n".join(_failures))


class _Sink(io.TextIOBase):
    written = 0

    def write(self, text: str) -> int:
        self.written += len(text)
        if self.written > MAX_OUTPUT:
            self.written = 0
            raise TooMuchOutput
        return len(text)


def pack(value: Any, depth: int = 0) -> Any:
    """`value` as JSON data. What is not numbers, text or sequences of them is only named."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or value is ...:
        return None
    if isinstance(value, bool | float) or (isinstance(value, int) and abs(value) < 2**63):
        return value
    if isinstance(value, str):
        return value[:MAX_TEXT]
    if isinstance(value, list | tuple) and depth < MAX_DEPTH and len(value) <= MAX_VALUES:
        kind = "list" if isinstance(value, list) else "tuple"
        return {kind: [pack(item, depth + 1) for item in value]}
    if isinstance(value, dict) and depth < MAX_DEPTH and all(isinstance(key, str) for key in value):
        return {"dict": {key: pack(item, depth + 1) for key, item in value.items()}}
    if hasattr(value, "__array__"):
        with contextlib.suppress(TypeError, ValueError):
            array = np.asarray(value)
            array = array.astype(float) if array.dtype == object else array
            if array.dtype.kind in "biuf" and array.size <= MAX_VALUES:
                values = array.ravel().tolist()
                return {"array": values, "shape": [*array.shape], "kind": array.dtype.kind}
    elif isinstance(value, numbers.Number) or getattr(value, "is_number", False) is True:
        with contextlib.suppress(TypeError, OverflowError):
            return float(value)  # a fraction, or a number of SymPy's or mpmath's
    return {"other": type(value).__name__}


def unpack(data: Any) -> Any:
    """The inverse of `pack`. Raises ValueError for anything else, since a kernel may lie."""
    match data:
        case None | bool() | float() | str():
            return data
        case int() if abs(data) < 2**63:
            return data
        case {"list": list(items)}:
            return [unpack(item) for item in items]
        case {"tuple": list(items)}:
            return tuple(unpack(item) for item in items)
        case {"dict": dict(items)}:
            return {key: unpack(item) for key, item in items.items()}
        case {"array": list(values), "shape": list(shape), "kind": "b" | "i" | "u" | "f" as kind}:
            with contextlib.suppress(TypeError, OverflowError):
                dtype = {"b": bool, "f": float}.get(kind, int)
                return np.array(values, dtype).reshape(shape)
        case {"other": str(name)}:
            raise ValueError(f"a value of type {name[:60]} cannot be marked, or is too large")
    raise ValueError("the kernel sent back something that is not an answer")


def prepare(shell: Any, memory: int, seconds: int) -> None:
    """Limit this process, and make harmless what is harmless in a student's own notebook."""
    if sys.platform == "linux":
        import resource

        for limit, most in [
            (resource.RLIMIT_DATA, memory),
            (resource.RLIMIT_FSIZE, 200 * 2**20),
            (resource.RLIMIT_CPU, seconds),
            (resource.RLIMIT_CORE, 0),
        ]:
            with contextlib.suppress(ValueError):  # a stricter limit is in force already
                resource.setrlimit(limit, (most, most))
        # Orphaned grandchildren then stay below this process, where the marker finds them.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)  # end with the marker
    shell.ast_transformers.append(carry_on := _CarryOn())
    shell.events.register("pre_execute", carry_on.start_cell)
    sink = sys.stdout = sys.stderr = _Sink()
    shell.events.register("pre_execute", lambda: setattr(sink, "written", 0))
    shell.ask_exit = sys.exit
    shell.system = shell.system_raw  # !commands then need no terminal
    shell.run_line_magic("xmode", "Minimal")
    for installer in ("pip", "conda", "mamba", "micromamba", "uv"):
        shell.register_magic_function(lambda line: None, magic_name=installer)
    np.random.seed(0)  # noqa: NPY002 (unseeded work then gets the same marks on every run)


def keep(shell: Any, name: str) -> None:
    """Remember how things stand now that an answer's cell has run."""
    _kept[name] = dict(shell.user_ns)


def report(shell: Any, request: str) -> None:
    """Send back one answer: a variable's value, or what a function gives on each input.

    It is the answer as the notebook leaves it or, if `earlier`, as it stood after its own cell.
    Nothing is sent for an earlier one if later cells have changed nothing that it can depend on.
    """
    name, as_text, cases, earlier = json.loads(request)
    now = dict(shell.user_ns)
    then = _kept.get(name, {}) if earlier else now
    found: dict[str, Any] = {}
    if name in then and not (earlier and _unchanged(name, then, now)):
        shell.user_ns.update(then)  # a function looks its helpers up there
        try:
            found = _answer(then[name], as_text, cases, shell.user_ns)
        finally:
            for deleted in then.keys() - now.keys():
                shell.user_ns.pop(deleted, None)
            shell.user_ns.update(now)
    shell.payload_manager.write_payload({"source": "logitlab", "json": json.dumps(found)})


def _unchanged(name: str, then: dict[str, Any], now: dict[str, Any]) -> bool:
    plain = not (callable(then[name]) or isinstance(then[name], str))
    names = [name] if plain else [other for other in then if other.strip("_")]
    return all(other in now and now[other] is then[other] for other in names)


def _answer(value: Any, as_text: bool, cases: Any, variables: dict[str, Any]) -> dict[str, Any]:
    if cases is not None:
        return {"calls": [_call(value, unpack(case)) for case in cases]}
    if as_text and hasattr(value, "free_symbols"):
        value = _typed(value)
    words = re.findall(r"[^\W\d]\w*", value[:MAX_TEXT]) if isinstance(value, str) else []
    named = {word: pack(variables[word]) for word in words if word in variables}
    return {"value": pack(value), "names": named}


def _typed(expression: Any) -> str:
    """A SymPy expression as text, with its floats in full."""
    from sympy.printing.str import StrPrinter

    printer = StrPrinter()
    printer._print_Float = lambda number: repr(float(number))
    return printer.doprint(expression)


def _call(function: Any, arguments: tuple[Any, ...]) -> dict[str, Any]:
    try:
        return {"value": pack(function(*arguments))}
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        return {"error": type(error).__name__, "detail": str(error)[:300]}
