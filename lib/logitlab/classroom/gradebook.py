"""marks.csv and proofs.csv, and the marks that a lecturer types into either.

Every row ends in a `ref`, which says whose it is and which version of their work it was
written for. A spreadsheet may sort the rows and rewrite the ids, but leaves a ref alone.
"""

import json
import re
from dataclasses import dataclass, replace
from pathlib import Path

from logitlab.classroom import files, spreadsheets
from logitlab.classroom.results import Result, Row, as_number
from logitlab.classroom.ticks import History, Tick

MARKS, PROOFS, STATE = "marks.csv", "proofs.csv", ".marking"
_REF = re.compile(r"p[0-9a-f]{10}-\w+-[0-9a-f]{8}")
_PROOF_COLUMNS = ("id", "name", "question", "out of", "mark", "comment", "note", "ref")


@dataclass(frozen=True)
class Entry:
    """A row of proofs.csv."""

    id: str
    name: str
    label: str
    out_of: float
    mark: float | None = None
    comment: str = ""


class Gradebook:
    """The folder of marks as it stands. Reading it refuses any entry that makes no sense."""

    def __init__(self, out: Path, worksheet: str) -> None:
        self.out, self.path = out, out / STATE / "ledger.json"
        # Every row of marks.csv ever written, so that an edit shows even in an old copy.
        self.ledger: dict = {"worksheet": worksheet, "rows": {}, "files": [], "renamed": {}}
        if self.path.exists():
            self.ledger = json.loads(self.path.read_text(encoding="utf-8"))
        if self.ledger["worksheet"] != worksheet:
            raise ValueError(f"{out} holds the marks of {self.ledger['worksheet']}; use another")
        self.history = History(out / STATE / "ticks.json")
        self.entries = self._read_proofs()
        self.had_work: set[str] = set()  # the ids for which marks.csv names a file
        self._adopt_edited_marks()

    def _table(self, name: str, *columns: str) -> list[tuple[str, spreadsheets.Row]]:
        path = self.out / name
        if not path.exists():
            return []
        wanted = f"the columns {', '.join(columns)}; put them back, or move the file away"
        table = spreadsheets.read(path, lambda header: set(columns) <= set(header), wanted)
        return [(f"{path}, line {line}", row) for line, row in table.rows]

    def _read_proofs(self) -> dict[str, Entry]:
        entries: dict[str, Entry] = {}
        for where, row in self._table(PROOFS, "mark", "outof", "ref"):
            id, name, comment = (
                spreadsheets.as_typed(row.get(c, "")) for c in ("id", "name", "comment")
            )
            if not (row["mark"] or comment):
                continue
            ref = self._current(row["ref"])
            if not _REF.fullmatch(ref):
                raise ValueError(f"{where}: the ref is missing or changed, so whose mark is this?")
            out_of = _mark(row["outof"], where) or 0
            mark = _mark(row["mark"], where)
            entry = Entry(id, name, ref.split("-")[1], out_of, mark, comment)
            if entries.setdefault(ref, entry) != entry:
                raise ValueError(f"{where}: an earlier line marks the same answer differently")
        return entries

    def _adopt_edited_marks(self) -> None:
        for where, row in self._table(MARKS, "ref"):
            written = self.ledger["rows"].get(row["ref"], {"cells": {}})
            if row.get("file") and written.get("id"):
                self.had_work.add(written["id"])
            for label, (ref, out_of, text) in written["cells"].items():
                ref = self._current(ref)
                mark, before = _mark(row.get(f"q{label}", ""), where), _mark(text, where)
                if mark is None or mark == before:
                    continue
                entry = self.entries.get(ref, Entry(written["id"], written["name"], label, out_of))
                if entry.mark not in (None, before, mark):
                    raise ValueError(
                        f"{where}: q{label} is {mark:g} here but {entry.mark:g} in {PROOFS}; "
                        "make them agree"
                    )
                self.entries[ref] = replace(entry, mark=mark)

    def _current(self, ref: str) -> str:
        return self.ledger.get("renamed", {}).get(ref, ref)

    def apply(self, rows: list[Row], ticks: list[Tick]) -> list[Row]:
        """The rows with the marks given by hand, where they were given for this very work."""
        if "renamed" not in self.ledger:
            self._migrate(rows)
        self._adopt_ticks(rows, ticks)
        return [replace(row, results=[self._apply(row, r) for r in row.results]) for row in rows]

    def _migrate(self, rows: list[Row]) -> None:
        """The first edition's refs cover only the notebook, and not the files beside it."""
        refs = [(row.ref(r), r.in_notebook) for row in rows for r in row.results if r.in_notebook]
        self.ledger["renamed"] = {f"{_answer(ref)}-{old}": ref for ref, old in refs}
        self.entries = {self._current(ref): entry for ref, entry in self.entries.items()}

    def _adopt_ticks(self, rows: list[Row], ticks: list[Tick]) -> None:
        answers = {
            _answer(row.ref(r)): Entry(row.student.id, row.student.name, r.label, r.out_of)
            for row in rows
            for r in row.results
        }
        for tick in sorted(ticks, key=lambda tick: tick.time):
            # A browser keeps the ticks of two classes together if they had the same handout.
            if not (blank := answers.get(_answer(tick.ref))) or not _REF.fullmatch(tick.ref):
                continue
            if self.history.admit(tick, self.entries.get(tick.ref, blank).mark):
                self.entries[tick.ref] = replace(
                    blank, mark=tick.mark, comment=tick.comment.strip()
                )

    def _apply(self, row: Row, result: Result) -> Result:
        ref = row.ref(result)
        entry = self.entries.get(ref)
        if entry and entry.mark is not None:
            if entry.mark > result.out_of:
                raise ValueError(
                    f"{row.student.id} has been given {entry.mark:g} for q{result.label}, which "
                    f"is out of {result.out_of:g}; correct it in {self.out}"
                )
            flag = "" if result.is_proof or result.verdict == "pending" else "mark set by hand"
            result = replace(result, verdict="by hand", mark=entry.mark, flag=flag)
            result = result.flagged(self.history.dispute(ref, entry.mark))
        else:
            for other, earlier in self.entries.items():
                if earlier.mark is not None and _answer(other) == _answer(ref):
                    result = result.flagged(f"changed since it was given {earlier.mark:g} by hand")
        return replace(result, comment=entry.comment) if entry else result

    def write(self, rows: list[Row]) -> list[Path]:
        """Write both files. Returns the copies made of any that somebody else had changed."""
        texts = {PROOFS: self._proofs(rows), MARKS: self._marks(rows)}
        copies = [copy for name in texts if (copy := self._keep_if_edited(name))]
        self.ledger["files"] = sorted(
            {*self.ledger["files"], *(files.digest(text) for text in texts.values())}
        )
        # In this order, a crash at any point leaves each typed mark in one file or the other.
        files.write(self.path, json.dumps(self.ledger))
        for name, text in texts.items():
            files.write(self.out / name, text)
        self.history.save()  # last, so that after a crash the ticks count as new again
        return copies

    def _keep_if_edited(self, name: str) -> Path | None:
        if not (self.out / name).exists():
            return None
        text = (self.out / name).read_bytes().decode("utf-8")
        if files.digest(text) in self.ledger["files"]:
            return None
        copy = self.out / "edited" / name.replace(".", f"-{files.digest(text, length=8)}.")
        files.write(copy, text)
        return copy

    def _proofs(self, rows: list[Row]) -> str:
        current = {}
        for row in rows:
            for result in row.results:
                ref = row.ref(result)
                if result.verdict == "pending" or ref in self.entries:
                    entry = Entry(row.student.id, row.student.name, result.label, result.out_of)
                    typed = self.entries.get(ref, entry)
                    current[ref] = replace(entry, mark=typed.mark, comment=typed.comment)
        lines = [
            (e.id, e.name, f"q{e.label}", as_number(e.out_of), as_number(e.mark), e.comment)
            + ("" if ref in current else "not counted: this work has changed or gone", ref)
            for ref, e in (self.entries | current).items()
        ]
        order = {ref: place for place, ref in enumerate(current)}
        lines.sort(key=lambda line: (line[2], order.get(line[-1], len(order))))
        return spreadsheets.as_csv([_PROOF_COLUMNS, *lines])

    def _marks(self, rows: list[Row]) -> str:
        questions = [f"q{result.label}" for result in rows[0].results]
        rest = ["total", "pending", "out of", "status", "file", "late", "ref"]
        lines = [["id", "name", *questions, *rest]]
        for row in rows:
            cells = {r.label: (row.ref(r), r.out_of, r.cell) for r in row.results}
            ref = "m" + files.digest(cells, length=12)
            who = {"id": row.student.id, "name": row.student.name}
            self.ledger["rows"][ref] = who | {"cells": cells}
            sums = map(as_number, (row.total, row.pending, row.out_of))
            marks = [result.cell for result in row.results]
            lines.append([*who.values(), *marks, *sums, row.status, row.file, row.late, ref])
        return spreadsheets.as_csv(lines)


def _answer(ref: str) -> str:
    """The part of a ref that names the student and the question."""
    return ref.rpartition("-")[0]


def _mark(text: str, where: str) -> float | None:
    """No mark is in the thousands, so a comma can only be a decimal one."""
    if text.casefold() in ("", "pending"):
        return None
    if not re.fullmatch(r"[0-9]{1,3}([.,][0-9]*)?|[.,][0-9]+", text):
        raise ValueError(f"{where}: '{text}' is not a mark; write a number such as 2 or 2.5")
    return round(float(text.replace(",", ".")), 3)
