"""Print a notebook's cells and text outputs, for `git diff`. Git runs this file as a script."""

import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any


def lines(notebook: dict[str, Any]) -> Iterator[str]:
    """Ids and execution counts are left out, since one new cell changes all that follow it."""
    for cell in notebook["cells"]:
        yield " ".join(["%%", cell["cell_type"], *cell["metadata"].get("tags", [])])
        yield from "".join(cell["source"]).splitlines()
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            shown = output.get("text") or data.get("text/markdown") or data.get("text/plain", "")
            yield from (f">> {line}" for line in "".join(shown).splitlines())
        yield ""


if __name__ == "__main__":
    content = Path(sys.argv[1]).read_bytes()
    with suppress(ValueError):  # a file with a merge's marks in it is shown as it is
        content = "\n".join(lines(json.loads(content))).encode()
    sys.stdout.buffer.write(content)
