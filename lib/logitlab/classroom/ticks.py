"""The marks given on the proofs page, which saves them as a file of ticks.

A file holds all that its marker has done so far, so the same tick comes in again and again. Only
one that is newer than that marker's last counts.
"""

import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path

from logitlab.classroom import files

FORMAT = 1
LECTURER = "lecturer"


@dataclass(frozen=True)
class Tick:
    """One person's judgement of one answer."""

    ref: str
    marker: str
    time: float
    mark: float | None
    comment: str
    points: list[int]  # of the rubric
    seen: float | None  # the mark that the page showed beforehand


def read(path: Path, handout: str) -> list[Tick]:
    try:
        data = json.loads(path.read_text(encoding="utf-8-sig"))
        version, whose = data["logitlab_ticks"], data["handout"]
        ticks = [_tick(data["marker"], **tick) for tick in data["ticks"] if version == FORMAT]
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{path} is not a file of ticks as the proofs page saves it") from None
    if version != FORMAT:
        raise ValueError(f"{path} has format {version}, and this logitlab reads format {FORMAT}")
    if whose != handout:
        raise ValueError(f"{path} holds the marks of another worksheet or handout")
    return ticks


def _tick(
    marker: str, ref: str, time: float, mark: float | None, comment: str, points: list, seen: float
) -> Tick:
    if mark is not None and not 0 <= mark < math.inf:
        raise ValueError(mark)
    mark = None if mark is None else round(mark, 3)
    return Tick(str(ref), str(marker), float(time), mark, str(comment), [*map(int, points)], seen)


class History:
    """Each marker's last tick of each answer, and the disagreements that are still open."""

    def __init__(self, path: Path) -> None:
        self.path = path
        kept = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        self.last: dict[str, dict[str, Tick]] = {}
        for tick in kept.get("ticks", []):
            self.last.setdefault(tick["ref"], {})[tick["marker"]] = Tick(**tick)
        self.disputes: dict[str, tuple[float, str]] = kept.get("disputes", {})

    def admit(self, tick: Tick, standing: float | None) -> bool:
        """Whether a tick replaces the standing mark, which it may only if its marker saw that."""
        before = self.last.setdefault(tick.ref, {}).get(tick.marker)
        if before and before.time >= tick.time:
            return False
        self.last[tick.ref][tick.marker] = tick
        if standing is None or standing in (tick.mark, tick.seen, before and before.mark):
            self.disputes.pop(tick.ref, None)
            return True
        if tick.mark is not None:
            self.disputes[tick.ref] = standing, f"but {tick.marker} gave {tick.mark:g}"
        return False

    def dispute(self, ref: str, standing: float | None) -> str:
        mark, remark = self.disputes.get(ref, (None, ""))
        return f"given {mark:g}, {remark}" if remark and mark == standing else ""

    def points(self, ref: str, standing: float | None) -> list[int] | None:
        """The points of the rubric behind the standing mark, if it came from the page."""
        agreeing = [tick for tick in self.last.get(ref, {}).values() if tick.mark == standing]
        return max(agreeing, key=lambda tick: tick.time).points if agreeing else None

    def time(self, ref: str, marker: str) -> float:
        tick = self.last.get(ref, {}).get(marker)
        return tick.time if tick else 0

    def save(self) -> None:
        ticks = [asdict(tick) for markers in self.last.values() for tick in markers.values()]
        files.write(self.path, json.dumps({"ticks": ticks, "disputes": self.disputes}))
