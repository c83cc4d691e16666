"""How a file writes its numbers: 1234.5, 1,234.5 or 1.234,5."""

import math
import re
from dataclasses import dataclass
from functools import cached_property

SAMPLE_ROWS = 1000


@dataclass(frozen=True)
class Numerals:
    decimal: str = "."
    thousands: str = ""

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        point, gap = re.escape(self.decimal), re.escape(self.thousands)
        whole = rf"(\d+|[1-9]\d{{0,2}}({gap}\d{{2,3}})*{gap}\d{{3}})" if gap else r"\d+"
        return re.compile(rf"[-+−]?({whole}({point}\d*)?|{point}\d+)([eE][-+−]?\d+)?")

    def read(self, cell: str) -> float | None:
        """The finite number in a cell, or None if it holds anything else."""
        if not self.pattern.fullmatch(cell):
            return None
        value = float(cell.replace(self.thousands, "").replace(self.decimal, ".").replace("−", "-"))
        return value if math.isfinite(value) else None

    def __str__(self) -> str:
        grouping = f", thousands={self.thousands!r}" if self.thousands else ""
        return f"decimal={self.decimal!r}{grouping}"


USUAL = [Numerals(point, gap) for gap in ("", *",. '") for point in ".," if point != gap]


def ways_to_read(cells: list[str]) -> list[Numerals]:
    """The usual ways that read every cell, the plainest for each different result."""
    ways: dict[tuple[float | None, ...], Numerals] = {}
    for way in USUAL:
        ways.setdefault(tuple(map(way.read, cells)), way)
    return [way for values, way in ways.items() if None not in values]


def numerals_of(columns: list[tuple[str, ...]], sep: str) -> Numerals:
    """The one way that reads the file's numbers, if its first rows settle it."""
    cells = dict.fromkeys(cell for column in columns for cell in column[:SAMPLE_ROWS])
    marked = [c for c in cells if re.search("[.,]", c) and any(way.read(c) for way in USUAL)]
    ways = ways_to_read(marked)
    if len(ways) > 1 and sep == ";":  # where 1.234 is as likely to be a thousand as it is one
        raise ValueError(f"{marked[0]!r} is ambiguous. Pass {' or '.join(map(str, ways))}.")
    return ways[0] if len(ways) == 1 else Numerals()
