"""Run one cell as if the chapter had just been run from its top down to that cell.

Nothing lingers from one run to the next, so the order in which the reader presses Run cannot
matter. To make that quick, only the statements that the cell needs are run first, and what the
slow ones made is remembered.
"""

import ast
import contextlib
import io
import linecache
import pickle
import sys
import time
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from .names import CHANCE
from .output import Emit, Output, account
from .program import Program, Statement, file_name, one_import_each

SLOW_SECONDS = 0.05
REMEMBERED_BYTES = 100_000_000

_remembered: dict[str, bytes] = {}


class Failed(Exception):
    """The code of a cell has raised an error."""

    def __init__(self, cell: int, error: BaseException) -> None:
        self.cell, self.error = cell, error

    def report(self, shown_under: int) -> dict[str, Any]:
        return {"error": account(self.error, shown_under), "cell": self.cell}


def run_cell(
    emit: Emit,
    cells: Sequence[str],
    edits: Mapping[str, str],
    cell: int,
    file: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """Run `cells[cell]`, with the reader's edits by cell number, and their file if they chose one.

    Return {edited}, the earlier cells whose edits made a difference, or else {error, cell}.
    """
    if file:
        _put_file(Path(file["name"]).name, bytes(file["content"]))
    program = Program()
    for number, earlier in enumerate(cells[:cell]):
        try:
            program.add(number, edits.get(str(number), earlier))
        except SyntaxError as error:
            program.add_broken(number, error, earlier)
    try:
        with blamed_on(cell):
            own = program.add(cell, edits.get(str(cell), cells[cell]))
        with fresh_start(program, emit) as (names, output):
            run_quietly(needed := program.before(own), names, emit)
            run_aloud(own, names, output)
    except Failed as failure:
        return failure.report(cell)
    return {"edited": sorted({s.cell for s in needed if _is_edit(s, cells[s.cell])})}


def _is_edit(statement: Statement, original: str) -> bool:
    book = {ast.dump(node) for node in one_import_each(ast.parse(original).body)}
    return isinstance(statement.node, ast.stmt) and ast.dump(statement.node) not in book


def _put_file(name: str, content: bytes) -> None:
    file = Path(name)
    if not file.is_file() or file.read_bytes() != content:
        file.write_bytes(content)
        _remembered.clear()  # it may have been worked out from another file of that name


@contextlib.contextmanager
def blamed_on(cell: int) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        raise Failed(cell, error) from None


@contextlib.contextmanager
def fresh_start(program: Program, emit: Emit) -> Iterator[tuple[dict[str, Any], Output]]:
    """Give empty names and a place to print, and afterwards undo the settings that code changed."""
    for cell, source in program.sources.items():
        linecache.cache[file_name(cell)] = (0, None, source.splitlines(True), file_name(cell))
    output, real_main = Output(emit), sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")  # where pickle and dataclasses will look
    names = vars(sys.modules["__main__"])
    names.update(display=lambda *values: None, input=_no_input)
    try:
        with (
            contextlib.redirect_stdout(output),
            contextlib.redirect_stderr(output),
            warnings.catch_warnings(),
            np.printoptions(),
            np.errstate(**np.geterr()),
        ):
            warnings.showwarning = lambda message, kind, *_: print(f"{kind.__name__}: {message}")
            yield names, output
    finally:
        sys.modules["__main__"] = real_main
        # The memory is wanted back now. The names alone stay, for an error's "Did you mean".
        names.update(dict.fromkeys(name for name in names if not name.startswith("__")))
        output.finish()


def run_quietly(statements: Sequence[Statement], names: dict[str, Any], emit: Emit) -> None:
    """Run what earlier cells hold. What they print belongs under them, and is dropped."""
    nowhere = Output(lambda event: None)
    with contextlib.redirect_stdout(nowhere), contextlib.redirect_stderr(nowhere):
        for statement in statements:
            if statement.key in _remembered:
                names.update(pickle.loads(_remembered[statement.key]))
            else:
                emit({"running": statement.cell})
                _run(statement, names)


def run_aloud(statements: Sequence[Statement], names: dict[str, Any], output: Output) -> None:
    """Run the reader's cell, and show the value of its last line."""
    names["display"] = output.display
    for statement in statements:
        if statement is statements[0]:
            output.emit({"running": statement.cell})
        if statement is statements[-1] and isinstance(statement.node, ast.Expr):
            _show(statement.cell, statement.node, names, output)
        else:
            _run(statement, names)


def _show(cell: int, node: ast.Expr, names: dict[str, Any], output: Output) -> None:
    with blamed_on(cell):
        value = eval(compile(ast.Expression(node.value), file_name(cell), "eval"), names)
        source = "".join(linecache.getlines(file_name(cell)))
        if value is not None and not source.rstrip().endswith(";"):
            output.display(value)


def _run(statement: Statement, names: dict[str, Any]) -> None:
    start = time.perf_counter()
    with blamed_on(statement.cell):
        if isinstance(statement.node, SyntaxError):
            raise statement.node
        exec(compile(ast.Module([statement.node], []), file_name(statement.cell), "exec"), names)
    # An import or a definition may be slow once, but a copy of what it binds would not do.
    computes = any(isinstance(node, ast.Call) for node in ast.walk(statement.node))
    is_slow = time.perf_counter() - start > SLOW_SECONDS
    if computes and is_slow and CHANCE not in statement.writes:
        _remember(statement, names)


def _remember(statement: Statement, names: dict[str, Any]) -> None:
    made = {name: names[name] for name in statement.writes if name in names}
    # What pickle cannot hold is made again next time. Of a cell's function it holds only the name.
    with contextlib.suppress(Exception):
        pickled = pickle.dumps(made)
        if len(pickled) <= REMEMBERED_BYTES and b"__main__" not in pickled:
            _remembered[statement.key] = pickled
    while sum(map(len, _remembered.values())) > REMEMBERED_BYTES:
        del _remembered[next(iter(_remembered))]


def _no_input(prompt: str = "") -> NoReturn:
    raise io.UnsupportedOperation("input() cannot ask here. Write the value in the cell instead.")
