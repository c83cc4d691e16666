"""Marking a download of submissions, from the files to the marks, pages and uploads."""

import os
import tempfile
from collections.abc import Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import psutil
from tqdm import tqdm

from logitlab.classroom import (
    assessment,
    downloads,
    files,
    judging,
    records,
    reports,
    student_copy,
    ticks,
    uploads,
)
from logitlab.classroom.derivations import Checker
from logitlab.classroom.execution import confinement
from logitlab.classroom.execution.kernel import Limits
from logitlab.classroom.execution.notebook_run import Answers, Runner
from logitlab.classroom.gradebook import STATE, Gradebook
from logitlab.classroom.ownership import Pile, sort_into_piles
from logitlab.classroom.platforms import Export
from logitlab.classroom.records import Copy, Record
from logitlab.classroom.results import Row
from logitlab.classroom.roster import read_roster
from logitlab.classroom.settings import Settings
from logitlab.classroom.stamps import FORMAT
from logitlab.classroom.submissions import Submission
from logitlab.classroom.worksheet import Part, Worksheet, load_master

# The course's masters for weeks 2 and 3, as its first edition had them. Their proofs have become
# derivations since, and a class that was given them is marked by the copy that the handout kept.
FIRST_EDITIONS = ("b94e8a6bdc540c7e", "c30566120ea6df2b")


@dataclass(frozen=True)
class Marked:
    rows: list[Row]
    edited: list[Path]  # copies of the CSV files as the lecturer had left them
    uploads: uploads.Uploads | None
    shares: list[Path]  # each assistant's part of the proofs
    remarks: list[str]


def mark(
    master: Path,
    download: Path,
    out: Path,
    *,
    private: Path | None = None,
    limits: Limits | None = None,
    sandbox: Sequence[str] | None = None,
    jobs: int | None = None,
    reworded: Collection[str] = (),
    again: bool = False,
    students: Path | None = None,
    assignment: str | None = None,
    assistants: Sequence[str] | None = None,
    ticked: Sequence[Path] = (),
) -> Marked:
    """Mark every file in `download`, a folder or a zip, and write the results in `out`.

    Kernels are confined as this machine best can, or by the command `sandbox`, or not at all if
    that is empty. `reworded` are labels of questions whose wording may differ from the handout's.
    Notebooks that an earlier run into `out` got through are not run `again` unless asked.
    `students` is a platform's fresh export; it, `assignment` and `assistants` are remembered.
    """
    if out.resolve().is_relative_to(download.resolve()):
        raise ValueError(f"{out} is inside the submissions, which are never changed; use another")
    if jobs is not None and jobs < 1:
        raise ValueError("the number of jobs must be at least 1")
    limits, private = limits or Limits(), records.private_folder(private)
    sheet = load_master(master)
    if sandbox is None:
        sandbox = confinement.choose(hidden=(master, download, out, private))
    reports.rendering.templates()  # whatever is amiss is better found now than at the end
    Gradebook(out, sheet.name)
    with tempfile.TemporaryDirectory(prefix="submissions-") as scratch:
        handed_in = downloads.read_all(download, Path(scratch))
        record, secret = _record_and_secret(private, sheet, handed_in)
        kept_master = records.master_as_handed_out(private, record)
        sheet, remarks = _as_handed_out(sheet, record, secret, kept_master)
        export = _fresh_export(students, record) if students else None
        settings = Settings.of(out / STATE).changed(export, assignment, assistants)
        export = settings.export or record.export
        tick_files = [*sorted(out.glob("*ticks*.json")), *ticked]
        given = [tick for path in tick_files for tick in ticks.read(path, record.identity)]
        piles = sort_into_piles(handed_in, record, export)
        variants = _Variants(sheet, secret, reworded, kept_master)
        runner = Runner(tuple(sandbox), limits)
        rows = _rows(piles, variants, runner, jobs or default_jobs(limits), out, again)

        book = Gradebook(out, sheet.name)  # afresh: the lecturer may have been typing meanwhile
        rows = book.apply([_with_lateness(row, export) for row in rows], given)
        if gone := sorted(book.had_work - {row.student.id for row in rows if row.file}):
            remarks.append(
                f"The work of {', '.join(gone)} was marked last time, and is not in {download}. "
                "Every run needs the whole class's: download everything, and run this again."
            )
        edited = book.write(rows)
        shares = reports.write(out, sheet, rows, book.history, settings, record.identity)
        settings.save(out / STATE)
    sent = uploads.write_marks(out / "upload", sheet, rows, export, settings.assignment)
    return Marked(rows, edited, sent, shares, remarks)


def default_jobs(limits: Limits) -> int:
    """One kernel for each core, or as many as could all use their memory at once."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, psutil.virtual_memory().total // (limits.memory_mb * 2**20)))


@dataclass(frozen=True)
class _Variants:
    """Each student's questions, once it is certain that they are those that were handed out."""

    sheet: Worksheet
    secret: str
    reworded: Collection[str]
    kept_master: Path

    def of(self, copy: Copy) -> list[Part]:
        parts = self.sheet.variant(self.secret, copy.student.id)
        kept = f"The master as it was handed out is kept at {self.kept_master}."
        if [part.label for part in parts] != list(copy.asked):
            raise ValueError(f"questions have been added or removed since the handout. {kept}")
        if labels := _renumbered(parts, copy):
            raise ValueError(
                f"the master no longer gives the handout's numbers in {', '.join(labels)}. {kept}"
            )
        labels = [part.label for part in parts if part.asked != copy.asked[part.label]]
        if set(labels) - {label.removeprefix("q") for label in self.reworded}:
            raise ValueError(
                f"the wording of {' '.join(labels)} has changed since the handout. {kept} "
                f"If the meaning is the same, add --reworded {' '.join(labels)}"
            )
        return parts


def _renumbered(parts: list[Part], copy: Copy) -> list[str]:
    """The questions that the copy lacks, or that differ from it in more than their words."""
    numbers = {label: asked.split()[0] for label, asked in copy.asked.items()}
    return [part.label for part in parts if part.asked.split()[0] != numbers.get(part.label)]


def _rows(
    piles: list[Pile], variants: _Variants, runner: Runner, jobs: int, out: Path, again: bool
) -> list[Row]:
    sheet, sample = variants.sheet, variants.sheet.sample()
    checker = Checker(out / STATE / "derivations", again)
    started: dict[int, tuple[list[Part], assessment.Chosen, Future[Answers]]] = {}

    def start(pile: Pile, copy: Copy) -> tuple[list[Part], assessment.Chosen, Future[Answers]]:
        parts = variants.of(copy)
        chosen = assessment.choose(pile, student_copy.cells(sheet, copy, parts))
        cells = chosen.lifted.cells
        asked = judging.requests(parts) if cells else []
        if not out.exists():
            files.keep_out_of_git(out)  # it will hold solutions, and people's marks
        run = pool.submit(runner.run_once, cells, asked, out / STATE / "runs", again)
        run.add_done_callback(lambda _: progress.update())
        return parts, chosen, run

    def finish(place: int, pile: Pile) -> Row:
        if place in started:
            parts, chosen, run = started.pop(place)
            return assessment.marked_row(pile, parts, chosen, run.result(), checker)
        parts = variants.of(pile.copy) if pile.copy and pile.unread else sample
        return assessment.row_without_a_notebook(pile, parts)

    # The threads only wait for kernels. All the mathematics is done in this one.
    total = sum(bool(pile.usable) for pile in piles)
    with (
        tqdm(desc="Marking", total=total, unit="notebook", mininterval=1) as progress,
        ThreadPoolExecutor(jobs) as pool,
    ):
        try:
            for place, pile in enumerate(piles):
                if pile.copy and pile.usable:
                    started[place] = start(pile, pile.copy)
            rows = [finish(place, pile) for place, pile in enumerate(piles)]
        finally:
            runner.stop.set()
            pool.shutdown(cancel_futures=True)
    if not out.exists():
        files.keep_out_of_git(out)
    return rows


def _record_and_secret(
    private: Path, sheet: Worksheet, handed_in: list[Submission]
) -> tuple[Record, str]:
    stamps = [submission.stamp for submission in handed_in if submission.stamp]
    codes = {s.copy for s in stamps if (s.worksheet, s.format) == (sheet.name, FORMAT)}
    others = {stamp.worksheet for stamp in stamps} - {sheet.name}
    if len(stamps) > 1 and others and not codes:
        raise ValueError(f"the master is {sheet.name}, but these are {', '.join(sorted(others))}")
    record = records.find(private, sheet.name, codes)
    secret = records.read_secret(private)
    if records.secret_check(secret) != record.secret_check:
        raise ValueError(f"the secret in {private} is not the one {sheet.name} was handed out with")
    return record, secret


def _as_handed_out(
    sheet: Worksheet, record: Record, secret: str, kept: Path
) -> tuple[Worksheet, list[str]]:
    copy = record.copies[0]
    if record.edition not in FIRST_EDITIONS or not _renumbered(
        sheet.variant(secret, copy.student.id), copy
    ):
        return sheet, []
    remark = f"This class had the first edition's {sheet.name}, so it was marked by {kept}"
    return load_master(kept), [remark]


def _fresh_export(path: Path, record: Record) -> Export:
    roster = read_roster(path)
    if roster.export is None:
        raise ValueError(f"{path} is neither Moodle's grading worksheet nor Canvas's gradebook")
    if record.for_everybody:
        return roster.export
    export = roster.export_for([copy.student for copy in record.copies])
    if not (export and export.seats):
        raise ValueError(f"{path} lists none of the students who were given {record.worksheet}")
    return export


def _with_lateness(row: Row, export: Export | None) -> Row:
    seats = export.seats.values() if export and row.sender else ()
    late = (seat.late for seat in seats if row.sender and seat.number == row.sender.number)
    return replace(row, late=next(late, "") or row.late)
