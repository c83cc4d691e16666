"""The page on which a person marks what a program cannot, and each assistant's share of it."""

from dataclasses import dataclass
from pathlib import Path

from logitlab.classroom import files
from logitlab.classroom.reports.rendering import render
from logitlab.classroom.results import Result, Row
from logitlab.classroom.settings import Settings
from logitlab.classroom.submissions import Attachment
from logitlab.classroom.ticks import FORMAT, LECTURER, History
from logitlab.classroom.worksheet import Worksheet


@dataclass(frozen=True)
class Item:
    """One student's answer to one question."""

    row: Row
    result: Result

    @property
    def ref(self) -> str:
        return self.row.ref(self.result)

    @property
    def is_optional(self) -> bool:
        return self.result.is_doubtful


def write(
    out: Path, sheet: Worksheet, rows: list[Row], history: History, settings: Settings, handout: str
) -> list[Path]:
    items = [Item(row, result) for row in rows for result in row.results if _is_shown(result)]
    # By a hash, so that the order does not give the names away.
    labels = [result.label for result in rows[0].results]
    items.sort(key=lambda item: (item.is_optional, labels.index(item.result.label), item.row.key))
    settings.deal([item.row.key for item in items if item.result.verdict == "pending"])

    def page(marker: str, share: list[Item]) -> str:
        state = {
            "format": FORMAT,
            "handout": handout,
            "worksheet": sheet.name,
            "marker": marker,
            "standing": {item.ref: _standing(item, history, marker) for item in share},
        }
        values = {"title": sheet.title, "album": sheet.album, "dealt": settings.dealt}
        with_names = marker == LECTURER
        return render(
            "proofs.html",
            "ticks.js",
            "proofs.js",
            items=share,
            state=state,
            with_names=with_names,
            **values,
        )

    for attachment in _attachments(items):
        if not (path := out / "files" / attachment.name).exists():
            files.write(path, attachment.stored.read_bytes())
    files.write(out / "proofs.html", page(LECTURER, items))
    for old in out.glob(f"assistants/{sheet.name}-*.zip"):
        old.unlink()
    shares = []
    for name in settings.assistants:
        if share := [
            i for i in items if settings.dealt.get(i.row.key) == name and not i.is_optional
        ]:
            members = [(f"files/{a.name}", a.stored.read_bytes()) for a in _attachments(share)]
            shares.append(out / "assistants" / f"{sheet.name}-{name}.zip")
            files.write(shares[-1], files.zipped([("proofs.html", page(name, share)), *members]))
    return shares


def _is_shown(result: Result) -> bool:
    return result.verdict in ("pending", "by hand") or result.is_doubtful


def _attachments(items: list[Item]) -> set[Attachment]:
    return {attachment for item in items for attachment in item.result.work.attachments}


def _standing(item: Item, history: History, marker: str) -> dict[str, object]:
    """The mark given by hand so far, in the form in which the page keeps its own."""
    mark = item.result.mark if item.result.verdict == "by hand" else None
    return {
        "ref": item.ref,
        "time": history.time(item.ref, marker),
        "mark": mark,
        "comment": item.result.comment,
        "points": history.points(item.ref, mark) or [],
        "seen": mark,
    }
