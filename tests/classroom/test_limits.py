"""Cells that will not stop, and a lecturer who stops the marking."""

import json
import signal
import subprocess
import sys
import time

import psutil
import pytest

from logitlab.classroom.execution import confinement, kernel
from logitlab.classroom.execution.kernel import Limits
from logitlab.classroom.execution.notebook_run import Answers, CodeCell, Request, Runner

pytestmark = pytest.mark.slow


def outcome(cells, sandbox=None, **limits):
    """Run cells that stand under the questions 1, 2 and so on, and fetch `a` and `b`."""
    cells = [CodeCell(code, str(number)) for number, code in enumerate(cells, 1)]
    runner = Runner(sandbox or confinement.choose(hidden=[]), Limits(**limits))
    done = runner.run(cells, [Request("", "a"), Request("", "b")])
    values = [json.loads(done.sent[name]).get("value") for name in "ab"]
    return values, {trouble.question: trouble.cause for trouble in done.troubles}


def test_an_interrupted_cell_keeps_its_work_and_a_deaf_one_is_left_out():
    deaf = "import signal, time\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\ntime.sleep(99)"
    slow = "import time\nb = 2\ntime.sleep(99)"
    values, causes = outcome(["a = 1", deaf, slow], cell_seconds=2)
    assert values == [1, None if sys.platform == "win32" else 2]
    assert causes == dict.fromkeys("23", "timed out after 2 s")


def test_when_the_notebooks_time_is_up_what_is_done_still_counts():
    values, causes = outcome(["import time; a = 1; time.sleep(1.1)", "b = 2"], notebook_seconds=1)
    assert values == [1, None]
    assert causes == {"2": "not run: the notebook's 1 s were used up"}


def test_memory_is_watched_where_the_system_sets_no_limit(monkeypatch):
    monkeypatch.setattr(kernel.Kernel, "prepare", _without_system_limits(kernel.Kernel.prepare))
    greedy = "import time\nhoard = b'x' * 600_000_000\ntime.sleep(20)"
    values, causes = outcome(["a = 1", greedy, "b = 2"], memory_mb=512)
    assert (values, causes) == ([1, 2], {"2": "out of memory (limit 512 MB)"})


def _without_system_limits(prepare):
    def prepare_generously(self):
        limits, self.limits = self.limits, Limits(memory_mb=4096)
        prepare(self)
        self.limits = limits

    return prepare_generously


def test_a_kernel_that_cannot_start_stops_the_run_and_blames_no_student():
    refusing = (sys.executable, "-c", "raise SystemExit('no such jail')")
    with pytest.raises(OSError, match="could not start a kernel.*no such jail"):
        outcome(["a = 1"], sandbox=refusing)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_an_interrupted_run_ends_its_kernels_and_the_next_carries_on(course, monkeypatch):
    course.hand_out("first", "second")
    pid_file = course.folder / "pid"
    wait = f"import os, time\nprint(os.getpid(), file=open({str(pid_file)!r}, 'w'))\ntime.sleep(99)"
    course.hand_in("a.ipynb", course.solved("first"))
    course.hand_in("b.ipynb", course.solved("second").add(wait, after="setup"))
    command = [sys.executable, "-c", "from logitlab.cli import main; main()", "mark", course.master]
    command += [course.handed_in, "--out", course.marks, "--jobs", "1", "--unconfined"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as marker:
        while not (pid_file.exists() and pid_file.read_text()):
            assert marker.poll() is None
            time.sleep(0.1)
        marker.send_signal(signal.SIGTERM)
        assert "carries on" in marker.communicate(timeout=25)[1]
    assert marker.returncode == 130
    assert not psutil.pid_exists(int(pid_file.read_text()))

    ran = []
    monkeypatch.setattr(Runner, "run", lambda _, cells, __: ran.append(cells) or Answers())
    assert course.mark(sandbox=())["first"]["total"] == "7"
    assert len(ran) == 1
