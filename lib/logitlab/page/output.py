"""What a running cell shows: its text, up to a limit, and a short account of an error."""

import io
import re
import traceback
from collections.abc import Callable
from typing import Any

from .program import file_name, lacking

Emit = Callable[[dict[str, Any]], None]

FIRST_CHARACTERS = 20_000  # shown as they come
LAST_CHARACTERS = 2_000  # shown at the end
LONGEST_FORMULA = 5_000
CHART_CHARACTERS = 1_000  # what a chart counts for, towards the limit
LONGEST_MESSAGE = 2_000
MOST_FRAMES = 4
CUT = "That is a lot of output, so it is cut here. If the code finishes, its last lines follow."
CELL_FILE = re.compile(r"<cell (\d+)>")


class Output(io.TextIOBase):
    """Stands for standard output. Endless printing costs neither memory nor the page's time."""

    def __init__(self, emit: Emit) -> None:
        self.emit, self._written, self._tail = emit, 0, ""

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        room = max(FIRST_CHARACTERS - self._written, 0)
        if text[:room]:
            self.emit({"text": text[:room]})
        if self._written <= FIRST_CHARACTERS < self._written + len(text):
            self.emit({"note": CUT})
        self._tail = (self._tail + text[room:][-LAST_CHARACTERS:])[-LAST_CHARACTERS:]
        self._written += len(text)
        return len(text)

    def display(self, *values: Any) -> None:
        """Show values as a notebook would: SymPy's as mathematics, charts drawn, others as text."""
        for value in values:
            room = FIRST_CHARACTERS - self._written
            if (tex := _form(value, "_repr_latex_")) and len(tex) < min(LONGEST_FORMULA, room):
                self._written += len(tex)
                self.emit({"tex": tex.strip("$")})
            elif room > CHART_CHARACTERS and (chart := _form(value, "_repr_chart_")):
                self._written += CHART_CHARACTERS
                self.emit({"chart": chart})
            else:
                self.write(f"{value!r}\n")

    def finish(self) -> None:
        if self._tail:
            self.emit({"text": self._tail})


def _form(value: Any, method: str) -> Any:
    """What the value's method of that name gives, or None if it has none."""
    found = None if isinstance(value, type) else getattr(value, method, None)
    return found() if found else None


def account(error: BaseException, cell: int) -> str:
    """The lines of the reader's code that led to an error, and then the error."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [(frame.filename, frame.lineno, frame.name, frame.line) for frame in frames]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno, "<module>", _pointed_at(error)))
    # A recursion repeats its places, and the library's own lines are not the reader's to mend.
    ours = [place for place in dict.fromkeys(places) if CELL_FILE.fullmatch(place[0])]
    lines = []
    for file, number, function, text in ours[-MOST_FRAMES:]:
        where = f"Line {number}" + ("" if file == file_name(cell) else " of an earlier cell")
        inside = "" if function == "<module>" else f", in {function}"
        lines += [f"{where}{inside}:", f"    {(text or '')[:LONGEST_MESSAGE]}"]
    return "\n".join([*lines, _message(error)[:LONGEST_MESSAGE]])


def _pointed_at(error: SyntaxError) -> str:
    line = (error.text or "").rstrip()
    indent = len(line) - len(line.lstrip())
    caret = f"\n    {' ' * (error.offset - 1 - indent)}^" if line and error.offset else ""
    return line.lstrip() + caret


def _message(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    if isinstance(error, MemoryError):
        return f"MemoryError: Python in the page has 1 GB in all. {error}".strip()
    if isinstance(error, ModuleNotFoundError) and (package := lacking(error.name or "")):
        return (
            f"ModuleNotFoundError: there is no {package} here. Python in the page has NumPy, "
            "SymPy and logitlab; for anything else, use the notebook."
        )
    # This form adds Python's own suggestions, such as "Did you mean: 'sigmoid'?"
    text = "".join(traceback.TracebackException.from_exception(error).format_exception_only())
    return re.sub(r"^[\w.]+\.(?=\w+(:|$))", "", text.strip())
