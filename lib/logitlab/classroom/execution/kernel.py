"""One Jupyter kernel in a temporary folder, under limits of time and memory."""

import contextlib
import os
import queue
import shutil
import signal
import site
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

import psutil
import zmq
from jupyter_client import KernelManager

from logitlab.classroom.execution.confinement import Command, in_folder

START_SECONDS = 120
GRACE_SECONDS = 3  # for a cell to heed an interrupt
POLL_SECONDS = 0.2
MAX_REPLY_BYTES = 50_000_000
LONGEST_FOLDER = 90  # bytes; a socket's whole path may have little over 100
AGENT = "__import__('_marking')"
_INHERITED = ("PATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "SYSTEMROOT", "COMSPEC", "PATHEXT")


@dataclass(frozen=True)
class Limits:
    cell_seconds: float = 30
    notebook_seconds: float = 300
    memory_mb: int = 2048

    def __post_init__(self) -> None:
        if not (0 < self.cell_seconds < 1e6 and 0 < self.notebook_seconds < 1e6):
            raise ValueError("a time limit must be between 0 and a million seconds")
        if self.memory_mb < 512:
            raise ValueError("the memory limit must be at least 512 MB, or Python cannot start")


@dataclass(frozen=True)
class Reply:
    """How a cell ended. It has no `causes` if all of it ran."""

    causes: tuple[str, ...] = ()
    limit: bool = False  # it was stopped, rather than failing by itself
    payload: str = ""


def stopped_by(cause: str) -> Reply:
    return Reply((cause,), limit=True)


class Stopped(Exception):
    """The lecturer interrupted the marking."""


class _Manager(KernelManager):
    """Starts this Python through a confinement, whichever kernels the lecturer has installed."""

    def __init__(self, folder: Path, confinement: Command) -> None:
        super().__init__(connection_file=str(folder / "kernel.json"))
        self.before = in_folder(confinement, folder)
        self.kernel_spec_manager.kernel_dirs = []  # which leaves ipykernel's own specification
        # A signal would reach the confining program, and not the kernel.
        self.kernel_spec.interrupt_mode = "message"  # type: ignore[union-attr]
        self.context.setsockopt(zmq.MAXMSGSIZE, MAX_REPLY_BYTES)
        if sys.platform != "win32":  # Unix sockets need no network, and no other user reaches them
            self.transport, self.ip = "ipc", str(folder / "s")

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        kernel = [sys.executable, "-m", "ipykernel_launcher", "-f", self.connection_file]
        return [*self.before, *kernel, "--HistoryManager.enabled=False"]


class Kernel:
    """Only the request channel is connected, so whatever a cell displays is dropped unread."""

    def __init__(
        self, folder: Path, confinement: Command, limits: Limits, stop: threading.Event
    ) -> None:
        if sys.platform != "win32" and len(os.fsencode(folder)) > LONGEST_FOLDER:
            raise OSError(f"{folder} is too long a path for a socket; set TMPDIR to a shorter one")
        self.limits, self.stop = limits, stop
        self.family: set[psutil.Process] = set()
        self.log, work = folder / "kernel.log", folder / "work"
        work.mkdir()
        self.manager = _Manager(folder, confinement)
        with self.log.open("wb") as log:
            self.manager.start_kernel(
                cwd=str(work),
                env=_environment(work),
                stdout=subprocess.DEVNULL,
                stderr=log,
                independent=bool(confinement),  # in a namespace it would take its parent for dead
            )
        self.process: subprocess.Popen[bytes] = self.manager.provisioner.process  # type: ignore[union-attr]
        self.client = self.manager.client(context=self.manager.context)

    def prepare(self) -> None:
        """Wait for the kernel and set its limits. A failure here is no student's fault."""
        source = resources.files(__package__).joinpath("kernel_agent.py").read_text("utf-8")
        seconds = int(2 * self.limits.notebook_seconds + 4 * self.limits.cell_seconds + 60)
        code = (
            "__import__('sys').modules['_marking'] = __import__('types').ModuleType('_marking')\n"
            f"exec({source!r}, vars({AGENT}))\n"
            f"{AGENT}.prepare(get_ipython(), {self.limits.memory_mb * 2**20}, {seconds})"
        )
        if causes := self.run(code, START_SECONDS).causes:
            said = self.log.read_text(encoding="utf-8", errors="replace")[-500:]
            raise OSError(f"could not start a kernel ({causes[0]}). {said}".strip())

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def run(self, code: str, seconds: float) -> Reply:
        self.client.execute(code, store_history=False, allow_stdin=False, stop_on_error=False)
        if reply := self._wait(seconds):
            return reply
        # An interrupt keeps what the cell has defined so far; a kill does not.
        self.manager.interrupt_kernel()
        if not self._wait(GRACE_SECONDS):
            self.kill()
        return stopped_by(f"timed out after {seconds:.3g} s")

    def _wait(self, seconds: float) -> Reply | None:
        deadline = time.monotonic() + seconds
        while True:
            try:
                return self._read(self.client.shell_channel.get_msg(POLL_SECONDS)["content"])
            except queue.Empty:
                pass
            except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
                self.kill()
                return stopped_by("the kernel sent a garbled reply")
            if self.stop.is_set():
                raise Stopped
            if not self.alive:
                return stopped_by("the kernel died")
            if self._memory() > self.limits.memory_mb * 2**20:
                self.kill()
                return self._out_of_memory()
            if time.monotonic() > deadline:
                return None

    def _read(self, content: Any) -> Reply:
        if content["status"] == "ok":
            sent = [item["json"] for item in content["payload"] if item["source"] == "logitlab"]
            return Reply(payload=str(sent[-1]) if sent else "")
        name, detail = str(content.get("ename"))[:60], str(content.get("evalue"))
        if name.endswith("MemoryError"):
            return self._out_of_memory()
        if name == "TooMuchOutput":
            return stopped_by("too much output")
        causes = detail.splitlines() if name == "StatementsFailed" else [f"{name}: {detail}"]
        return Reply(tuple(" ".join(text[:260].split()).removesuffix(":") for text in causes[:20]))

    def _out_of_memory(self) -> Reply:
        return stopped_by(f"out of memory (limit {self.limits.memory_mb} MB)")

    def _look_for_children(self) -> None:
        if self.alive:  # the number of a process that has ended may be somebody else's by now
            with contextlib.suppress(psutil.Error):
                top = psutil.Process(self.process.pid)
                self.family |= {top, *top.children(recursive=True)}

    def _memory(self) -> int:
        """Bytes in use, children included. Outside Linux this watch is the only memory limit."""
        self._look_for_children()
        self.family = {process for process in self.family if process.is_running()}
        total = 0
        for process in self.family:
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def kill(self) -> None:
        """End the kernel and everything that it started, which the manager would not."""
        self._look_for_children()
        if sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
        for process in self.family:
            with contextlib.suppress(psutil.Error):
                process.kill()
        self.process.kill()
        self.process.wait()


def _environment(home: Path) -> dict[str, str]:
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(home))
    threads = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
    environment |= dict.fromkeys(threads, "1")
    # A `!pip install` left over from Colab must not change the lecturer's Python.
    environment |= {"PIP_DRY_RUN": "1", "PIP_NO_INDEX": "1", "MPLBACKEND": "agg"}
    # The new home would otherwise hide packages installed with `pip install --user`.
    return environment | {"PYTHONUSERBASE": site.getuserbase(), "PYTHONHASHSEED": "0"}


@contextlib.contextmanager
def fresh_kernel(confinement: Command, limits: Limits, stop: threading.Event) -> Iterator[Kernel]:
    with contextlib.ExitStack() as at_the_end:
        folder = Path(tempfile.mkdtemp(prefix="marking-")).resolve()
        # TemporaryDirectory would mend permissions on its way, through links that a student made.
        at_the_end.callback(shutil.rmtree, folder, ignore_errors=True)
        kernel = Kernel(folder, confinement, limits, stop)
        at_the_end.callback(kernel.manager.cleanup_resources)
        at_the_end.callback(kernel.kill)
        kernel.prepare()
        yield kernel
