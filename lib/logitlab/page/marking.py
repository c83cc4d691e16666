"""Mark a code exercise on the page, with the marker that its notebook builds."""

import ast
from collections.abc import Sequence
from typing import Any

from ..exercises.code import FailedCase
from ..exercises.verdict import Verdict
from .names import called
from .output import Emit
from .program import Program, Statement
from .running import Failed, blamed_on, fresh_start, run_aloud, run_quietly

MARKER = "__marker__"


def program_to_marker(cells: Sequence[str], cell: int, exercise: str) -> tuple[Program, Statement]:
    """The chapter as far as an exercise, ending in a statement that builds its marker alone.

    The Exercise around the marker would need SymPy, and a notebook to show itself in.
    """
    program = Program()
    for number, earlier in enumerate(cells[:cell]):
        program.add(number, earlier)
    lines = cells[cell].splitlines(keepends=True)
    for node in ast.parse("".join(lines)).body:
        if answer := _answer(node, exercise):
            program.add(cell, "".join(lines[: node.lineno - 1]))
            assignment = ast.Assign([ast.Name(MARKER, ast.Store())], answer)
            return program, program.add_statement(cell, ast.fix_missing_locations(assignment))
    raise LookupError(f'Its cell does not hold Exercise("{exercise}", ..., answer=...).')


def _answer(statement: ast.stmt, exercise: str) -> ast.expr | None:
    call = getattr(statement, "value", None)
    if not isinstance(call, ast.Call) or called(call) != "Exercise":
        return None
    arguments = dict(zip(["name"], call.args)) | {word.arg: word.value for word in call.keywords}
    name = arguments.get("name")
    return arguments.get("answer") if getattr(name, "value", None) == exercise else None


def mark(
    emit: Emit, cells: Sequence[str], cell: int, exercise: str, function: str, source: str
) -> dict[str, Any]:
    """Run the reader's source and mark its function. Return {verdict} or {error, cell}."""
    program, marker = program_to_marker(cells, cell, exercise)
    readers = cell + 1
    try:
        with blamed_on(readers):
            own = program.add(readers, source)
        # The solution has the same name, and must not be marked in the reader's place.
        if not any(function in statement.writes for statement in own):
            message = f"Write a function called `{function}`."
            return {"verdict": _for_page(Verdict("unreadable", message, not own), [])}
        use = program.add_statement(readers, ast.parse(f"{MARKER}.check({function})").body[0])
        with fresh_start(program, emit) as (names, output):
            run_quietly(program.before([*own, use]), names, emit)
            code = names[MARKER]
            names.pop(function, None)
            run_aloud(own, names, output)
            with blamed_on(readers):
                verdict = code.check(names.get(function))
    except Failed as failure:
        return failure.report(readers)
    return {"verdict": _for_page(verdict, list(code.slips.values()))}


def _for_page(verdict: Verdict, slips: list[str]) -> dict[str, Any]:
    """A verdict as exercises.js shows it. The page has each slip's words, typeset already."""
    sentence, slip, report = verdict.message, "", ""
    if isinstance(verdict, FailedCase):
        sentence, slip, report = verdict.fault, verdict.slip, verdict.report
    pieces = enumerate(sentence.split("`"))
    return {
        "status": verdict.status,
        "blank": verdict.blank,
        "message": [{"code": piece} if n % 2 else piece for n, piece in pieces],
        "report": report,
        "feedback": slips.index(slip) if slip else None,
    }
