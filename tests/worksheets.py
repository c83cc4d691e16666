"""Small classes for the tests of handing out and marking."""

import csv
import json
import threading
from pathlib import Path
from types import SimpleNamespace

from logitlab.classroom import submissions
from logitlab.classroom.execution import kernel_agent
from logitlab.classroom.execution.notebook_run import Answers, own_cell
from logitlab.classroom.handout import hand_out, start_master
from logitlab.classroom.marking import mark

WEEKS = [Path(__file__).parents[1] / "classroom" / f"week-{n}.ipynb" for n in range(1, 9)]
EXAM = WEEKS[0].with_name("exam.ipynb")
MASTERS = [*WEEKS, EXAM]


class Course:
    """The starter master (a formula, a number, code and a proof, for 2, 2, 3 and 3 marks)."""

    def __init__(self, folder, like=None):
        self.folder, self.master = folder, start_master(folder / "quiz", like)
        self.private, self.handed_in = folder / "private", folder / "handed-in"
        self.out, self.marks = folder / "handout", folder / "marks"
        self.handed_in.mkdir()
        self.private.mkdir()
        # Fixed for each folder, so that a test gets the same numbers on every run.
        (self.private / "secret").write_text(f"{folder.name:.<32}")

    def hand_out(self, *students, out=None):
        """A student is an id, or an id and a name."""
        with (self.folder / "roster.csv").open("w", encoding="utf-8", newline="") as stream:
            rows = [(s, "") if isinstance(s, str) else s for s in students]
            csv.writer(stream).writerows([("id", "name"), *rows])
        roster = self.folder / "roster.csv" if students else None
        return hand_out(self.master, out or self.out, roster, self.private)

    def blank(self, id):
        return Notebook(self.out / "students" / f"quiz-{id}.ipynb")

    def solved(self, id):
        """As a student who gets everything right would leave it."""
        notebook = Notebook(self.out / "solutions" / f"quiz-{id}-solutions.ipynb")
        notebook.cells[:] = [c for c in notebook.cells if not c["id"].startswith("solution")]
        notebook["title"]["source"] = self.blank(id)["title"]["source"]
        return notebook

    def hand_in(self, name, notebook):
        path = self.handed_in / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(notebook if isinstance(notebook, bytes) else notebook.bytes)
        return path

    def mark(self, **options):
        self.done = mark(self.master, self.handed_in, self.marks, private=self.private, **options)
        return {row["id"]: row for row in read_csv(self.marks / "marks.csv")}

    def edit_master(self, old, new):
        text = self.master.read_text(encoding="utf-8")
        assert old in text
        self.master.write_text(text.replace(old, new), encoding="utf-8")


class Notebook:
    """A handout, and what students do to one. Cells are named by their ids, such as answer-1a."""

    def __init__(self, path):
        self.json = json.loads(path.read_text(encoding="utf-8"))
        self.cells = self.json["cells"]
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])

    def __getitem__(self, id):
        return next(cell for cell in self.cells if cell["id"] == id)

    def write(self, id, text):
        """Replace a cell's text, but keep the stamp on its last line."""
        self[id]["source"] = f"{text}\n{self[id]['source'].splitlines()[-1]}"
        return self

    def add(self, text, after, kind="code"):
        cell = {"cell_type": kind, "source": text, "metadata": {}, "id": f"own-{len(self.cells)}"}
        self.cells.insert(self.cells.index(self[after]) + 1, cell)
        return self

    def delete(self, id):
        self.cells.remove(self[id])
        return self

    def without_metadata(self):
        self.json["metadata"] = {}
        for number, cell in enumerate(self.cells):
            cell.update(metadata={}, id=f"new-{number}")
        return self

    @property
    def bytes(self):
        return json.dumps(self.json).encode()

    def read(self, name="quiz.ipynb"):
        return submissions.parse(self.json, name)


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


ONE_AT_A_TIME = threading.Lock()  # marking uses threads, and here they share one kernel_agent


def run_here(runner, cells, requests):
    """In place of `Runner.run`: what a kernel would send for cells that raise no error."""
    sent = []
    shell = SimpleNamespace(user_ns={}, payload_manager=SimpleNamespace(write_payload=sent.append))
    with ONE_AT_A_TIME:
        kernel_agent._kept.clear()
        for cell in cells:
            exec(cell.code, shell.user_ns)
            for request in requests:
                if own_cell(request.name, cells) is cell:
                    kernel_agent.keep(shell, request.name)
        for request in requests:
            kernel_agent.report(shell, request.sent)
    return Answers({request.key: item["json"] for request, item in zip(requests, sent)})
