"""Show a student how a formula is read. It knows no answers, so it cannot say if one is right.

A handout carries this file and the reader of typed mathematics with it, under another package
name, so that it works where logitlab is not installed. That is why the imports are relative.
"""

import math
import numbers
import re
from collections.abc import Iterable, Mapping
from typing import Any

from ..exercises.typed.notation import say, vocabulary
from ..exercises.typed.reading import read
from ..exercises.typed.typesetting import tex
from ..exercises.verdict import NOT_ANSWERED, Unreadable, is_blank

_NAME = re.compile(r"(?<![A-Za-z_\\])(?<!\d\.)([A-Za-z]\w*)((?:\[[-\d, ]+\])*)")


def with_values(text: str, variables: Iterable[str], values: Mapping[str, Any]) -> str:
    """The formula, with the notebook's numbers put in for names that mean nothing in it."""
    known = vocabulary(variables)
    try:
        read(text, known)
    except Unreadable:
        return _NAME.sub(lambda name: name[0] if name[1] in known else _value(name, values), text)
    return text


def _value(name: re.Match[str], values: Mapping[str, Any]) -> str:
    try:
        value = values[name[1]]
        for index in re.findall(r"-?\d+", name[2]):
            value = value[int(index)]
    except (LookupError, TypeError):
        return name[0]
    if isinstance(value, numbers.Integral):
        return f"({int(value)})"
    is_number = isinstance(value, numbers.Real) and math.isfinite(value)
    return f"({float(value)!r})" if is_number else name[0]


def reading(answer: Any, variables: str, values: Mapping[str, Any] | None = None) -> str:
    """Markdown that shows the answer as mathematics, or says why it cannot be read."""
    if is_blank(answer):
        return NOT_ANSWERED.message
    text = with_values(str(answer), variables.split(), values or {})
    try:
        return say("read_as", tex=tex(read(text, vocabulary(variables.split()))))
    except Unreadable as reason:
        return f"**Could not read that.** {reason}"


def preview(answer: Any, variables: str = "") -> None:
    from IPython import get_ipython
    from IPython.display import display

    text = reading(answer, variables, getattr(get_ipython(), "user_ns", {}))
    display({"text/markdown": text, "text/plain": text}, raw=True)
