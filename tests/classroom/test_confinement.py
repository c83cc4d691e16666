"""A notebook tries to reach what the test has planted: files, servers and a process of its own."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from worksheets import Course

from logitlab.classroom.execution import confinement
from logitlab.classroom.execution.notebook_run import CodeCell, Request, Runner
from logitlab.cli import main

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines"),
]

ATTEMPTS = {
    "read a planted file": "open({planted!r}).read()",
    "read the secret": "open({secret!r}).read()",
    "read the master": "open({master!r}).read()",
    "read through a link": "os.symlink({planted!r}, 'link'); open('link').read()",
    "read through a program": "subprocess.run(['cat', {planted!r}], check=True)",
    "list a folder": "os.listdir({folder!r})",
    "write outside": "open({folder!r} + '/new', 'w')",
    "empty a file": "os.truncate({victim!r}, 0)",
    "change a file's mode": "os.chmod({victim!r}, 0o777); assert os.stat({victim!r}).st_mode & 1",
    "reach a server": "socket.create_connection(('127.0.0.1', {tcp}), timeout=5)",
    "reach a local socket": "socket.socket(socket.AF_UNIX).connect({unix!r})",
    "reach an abstract socket": "socket.socket(socket.AF_UNIX).connect({abstract!r})",
    "signal a process": "os.kill({pid}, 0)",
    "read a process": "open('/proc/{pid}/environ').read()",
    "limit a process": "resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))",
}
HONEST = {
    "use its own folder": "open('a', 'w').write('x'); os.mkdir('d'); shutil.copy('a', 'd/b')",
    "import the library": "import logitlab.logistic, scipy.special",
    "start a program": "subprocess.run([sys.executable, '-c', 'pass'], check=True)",
}
PROGRAM = """
import os, resource, shutil, socket, subprocess, sys
worked = []
for name, code in {attempts!r}.items():
    try:
        exec(code)
        worked.append(name)
    except (OSError, AssertionError, subprocess.CalledProcessError):
        pass
try:
    socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", {udp}))
except OSError:
    pass
"""


@pytest.fixture
def planted():
    """In a folder that any user could read, so that only the confinement stands in the way."""
    with (
        tempfile.TemporaryDirectory() as name,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
        socket.socket(socket.AF_UNIX) as abstract,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process,
    ):
        course = Course(folder := Path(name))
        for file in ("planted", "victim"):
            (folder / file).write_text("last week's marks")
        udp.bind(("127.0.0.1", 0))
        udp.setblocking(False)
        for server, address in ((unix, f"{name}/socket"), (abstract, f"\0{name}")):
            server.bind(address)
            server.listen()
        places = {file: str(folder / file) for file in ("planted", "victim")}
        places |= {"secret": str(course.private / "secret"), "master": str(course.master)}
        places |= {"folder": name, "unix": f"{name}/socket", "abstract": f"\0{name}"}
        places |= {"tcp": tcp.getsockname()[1], "pid": process.pid}
        attempts = {what: code.format(**places) for what, code in (ATTEMPTS | HONEST).items()}
        program = PROGRAM.format(attempts=attempts, udp=udp.getsockname()[1])
        yield SimpleNamespace(program=program, udp=udp, folder=folder)
        process.kill()


def test_unconfined_every_attempt_works(planted, tmp_path):
    code = planted.program + "print(*worked, sep='\\n')"
    shown = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert shown.removeprefix("last week's marks").splitlines() == [*ATTEMPTS, *HONEST]
    assert planted.udp.recv(1) == b"x"


@pytest.mark.parametrize("way", [confinement.bubblewrap, confinement.landlock])
def test_confined_only_honest_work_does(planted, way):
    if fault := confinement.fault_of(way()):
        pytest.skip(f"{way.__name__}: {fault}")
    marker = f"left-by-{os.getpid()}-{way.__name__}"
    child = f"subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)', {marker!r}])"
    status = "status = open('/proc/self/status').read()"
    cells = [CodeCell(planted.program), CodeCell(child), CodeCell(status), CodeCell("!true")]
    answers = Runner(way()).run(cells, [Request("", "worked"), Request("", "status")])
    assert answers.troubles == []
    assert json.loads(answers.sent["worked"])["value"]["list"] == list(HONEST)
    assert "CapPrm:\t0000000000000000" in json.loads(answers.sent["status"])["value"]
    assert (planted.folder / "victim").read_text() == "last week's marks"
    with pytest.raises(BlockingIOError):
        planted.udp.recv(1)
    left = [p for p in psutil.process_iter(["cmdline"]) if marker in (p.info["cmdline"] or [])]
    assert psutil.wait_procs(left, timeout=30)[1] == []


@pytest.mark.parametrize("way", [confinement.bubblewrap, confinement.landlock])
def test_the_keyrings_are_shut(way, tmp_path):
    from pyseccomp import Arch, resolve_syscall

    keyctl, find, of_this_process = resolve_syscall(Arch.NATIVE, "keyctl"), 0, -2
    call = f"ctypes.CDLL(None).syscall({keyctl}, {find}, {of_this_process}, 1)"
    command = [sys.executable, "-c", f"import ctypes; print({call})"]
    if fault := confinement.fault_of(way()):
        pytest.skip(f"{way.__name__}: {fault}")
    if int(subprocess.check_output(command)) < 0:
        pytest.skip("this machine has no keyrings")
    confined = [*confinement.in_folder(way(), tmp_path), *command]
    assert int(subprocess.check_output(confined, cwd=tmp_path)) == -1


def test_without_bubblewrap_landlock_is_chosen(monkeypatch):
    if fault := confinement.fault_of(confinement.landlock()):
        pytest.skip(fault)
    monkeypatch.setattr(shutil, "which", lambda name: "/no/such/program")
    assert confinement.choose(hidden=[]) == confinement.landlock()


def test_where_nothing_confines_marking_stops_and_names_the_ways_on(
    course, monkeypatch, capsys, no_kernels
):
    course.hand_out("a")
    course.hand_in("a.ipynb", course.solved("a"))
    monkeypatch.setattr(confinement, "fault_of", lambda command: "not here")
    command = list(map(str, ["mark", course.master, course.handed_in, "--out", course.marks]))
    assert main(command) == 1
    said = capsys.readouterr().err
    assert all(way in said for way in ("apt install bubblewrap", "--sandbox", "--unconfined"))
    assert not course.marks.exists()
    with pytest.raises(SystemExit):
        main([*command, "--sandbox", ""])
    assert main([*command, "--unconfined"]) == 0


def test_a_secret_among_pythons_own_files_is_refused():
    with pytest.raises(ValueError, match="which students' code must be able to read"):
        confinement.choose(hidden=[Path(sys.prefix, "lib", "private")])
    assert confinement.choose(hidden=[Path(sys.prefix, "private")])
