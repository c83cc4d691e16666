"""Marking a class: against merely executing its notebooks, and against marking it unconfined.

The work is spread over processes, so this measures wall time and needs an idle machine. Every
student has answered everything. The peer is nbclient, with the formula preview switched off as
it is in marking; the marker is the whole command, from its imports to the feedback pages.
"""

import argparse
import csv
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from timing import one_thread, table

from logitlab.classroom.execution import confinement
from logitlab.classroom.student_work import QUIET_PREVIEW

MASTER = Path(__file__).parents[1] / "classroom" / "week-1.ipynb"


def logitlab(*arguments: object) -> float:
    """The seconds that one command takes."""
    program = "import sys; from logitlab.cli import main; sys.exit(main())"
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", program, *map(str, arguments)], capture_output=True, text=True
    )
    if done.returncode:
        raise SystemExit(done.stderr)
    return time.perf_counter() - start


def make_class(folder: Path, size: int) -> Path:
    roster = folder / f"roster-{size}.csv"
    roster.write_text("id\n" + "".join(f"s{n:04}\n" for n in range(size)), encoding="utf-8")
    logitlab("handout", MASTER, "--students", roster, "--out", folder / f"class-{size}")
    return folder / f"class-{size}" / "solutions"


def execute(submissions: Path) -> float:
    start = time.perf_counter()
    for path in sorted(submissions.glob("*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        next(cell for cell in notebook.cells if cell.id == "preview").source = QUIET_PREVIEW
        NotebookClient(notebook).execute(stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def mark(submissions: Path, jobs: int | None, *options: object) -> float:
    with tempfile.TemporaryDirectory() as out:
        options += ("--jobs", jobs) if jobs else ()
        seconds = logitlab("mark", MASTER, submissions, "--out", out, *options)
        with Path(out, "marks.csv").open(encoding="utf-8-sig", newline="") as stream:
            for row in csv.DictReader(stream):
                if float(row["total"]) + float(row["pending"]) != float(row["out of"]):
                    raise SystemExit(f"{row['id']} did not get full marks: {row['status']}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--rounds", type=int, default=1, help="turns each; the median is shown")
    parser.add_argument("--jobs", type=int, help="default: as `logitlab mark` chooses")
    parser.add_argument("--tenfold", action="store_true", help="also mark ten times the class")
    arguments = parser.parse_args()
    size, jobs = arguments.students, arguments.jobs
    one_thread()
    with tempfile.TemporaryDirectory() as name:
        os.environ["LOGITLAB_PRIVATE"] = str(Path(name, "private"))
        submissions = make_class(Path(name), size)
        confinements = {"bubblewrap": confinement.bubblewrap(), "Landlock": confinement.landlock()}
        works = {
            "execute": partial(execute, submissions),
            "unconfined": partial(mark, submissions, jobs, "--unconfined"),
        }
        for way, command in confinements.items():
            if not confinement.fault_of(command):
                works[way] = partial(mark, submissions, jobs, "--sandbox", shlex.join(command))
        turns = [[work() for work in works.values()] for _ in range(arguments.rounds)]
        executing, unconfined, *confined = map(statistics.median, zip(*turns))
        marking = confined[0]  # the one that `mark` chooses
        rows = [
            [f"execute {size}", f"{executing:.1f}", "", ""],
            [f"mark {size}", f"{marking:.1f}", f"{marking / executing:.2f} × executing", "1.2"],
            [f"mark {size}, unconfined", f"{unconfined:.1f}", "", ""],
        ]
        for way, seconds in zip(list(works)[2:], confined):
            ratio = f"{seconds / unconfined:.2f} × unconfined"
            rows.append([f"mark {size}, in {way}", f"{seconds:.1f}", ratio, "1.1"])
        if arguments.tenfold:
            large = mark(make_class(Path(name), 10 * size), jobs)
            ratio = f"{large / marking:.2f} × marking {size}"
            rows.append([f"mark {10 * size}", f"{large:.1f}", ratio, "11"])
    print(table(["Notebooks", "Seconds", "Ratio", "Aim: at most"], rows))


if __name__ == "__main__":
    main()
