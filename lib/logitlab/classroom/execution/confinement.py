"""What a student's kernel may read, and the command that holds it to that.

A confinement is a command to put before the kernel's own, in which {folder} stands for the
kernel's temporary folder.
"""

import os
import shutil
import site
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterable
from pathlib import Path

Command = tuple[str, ...]

_SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib"),
    *("/etc/alternatives", "/etc/ld.so.cache", "/usr/share/zoneinfo"),
)
_WAYS_ON = """\
Nothing was run. You can:
  - mark on Linux with bubblewrap installed (`sudo apt install bubblewrap`), or with Linux 6.12 \
or later; on macOS or Windows that means a virtual machine or WSL;
  - give a sandbox of your own with --sandbox COMMAND;
  - add --unconfined, and let students' code read, change or send anything that you can."""


def readable() -> list[Path]:
    """Python, its packages and the system's programs.

    An environment is not shown whole, because people keep their own files at the top of one.
    """
    paths = [*_SYSTEM, sysconfig.get_path("stdlib"), *site.getsitepackages()]
    for prefix in (sys.base_prefix, sys.prefix):
        paths += [os.path.join(prefix, name) for name in ("bin", "lib", "lib64", "pyvenv.cfg")]
    if site.ENABLE_USER_SITE:
        paths.append(site.getusersitepackages())
    paths += filter(os.path.isabs, os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep))
    paths.append(str(Path(__file__).parents[3]))  # where an editable install keeps logitlab
    found = {Path(path) for path in paths if os.path.exists(path)}
    return sorted(path for path in found if found.isdisjoint(path.parents))


def bubblewrap() -> Command:
    """Namespaces in which nothing else of this machine exists."""
    shown = [word for path in map(str, readable()) for word in ("--ro-bind", path, path)]
    launcher = Path(__file__).with_name("bubblewrap_launcher.py")
    return (
        *(sys.executable, "-P", str(launcher), shutil.which("bwrap") or "bwrap"),
        *("--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent"),
        *("--proc", "/proc", "--dev", "/dev", *shown),
        *("--bind", "{folder}", "{folder}", "--remount-ro", "/", "--"),
    )


def landlock() -> Command:
    """The Linux kernel's own rules, which need nothing installed and no privilege."""
    launcher = Path(__file__).with_name("landlock_launcher.py")
    return (sys.executable, "-P", str(launcher), "{folder}", *map(str, readable()), "--")


def choose(hidden: Iterable[Path]) -> Command:
    """The first confinement that works on this machine. `hidden` must be out of its reach."""
    reasons = [] if sys.platform == "linux" else ["this is not Linux"]
    for way in (bubblewrap, landlock) if sys.platform == "linux" else ():
        if not (fault := fault_of(way())):
            _check_hidden(hidden)
            return way()
        reasons.append(f"{way.__name__}: {fault}")
    raise OSError(f"students' code cannot be confined here ({'; '.join(reasons)}).\n{_WAYS_ON}")


def fault_of(confinement: Command) -> str:
    """Why Python cannot start under this command, or "" if it can."""
    with tempfile.TemporaryDirectory() as folder:
        command = [*in_folder(confinement, Path(folder)), sys.executable, "-c", "pass"]
        try:
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        except FileNotFoundError:
            return "not installed"
    return (done.stderr.strip().splitlines() or ["it failed"])[-1] if done.returncode else ""


def in_folder(confinement: Command, folder: Path) -> list[str]:
    return [word.replace("{folder}", str(folder)) for word in confinement]


def _check_hidden(hidden: Iterable[Path]) -> None:
    shown = [path.resolve() for path in readable()]
    for path in (*hidden, Path(tempfile.gettempdir())):
        for folder in shown:
            if path.resolve().is_relative_to(folder):
                raise ValueError(
                    f"{path} is inside {folder}, which students' code must be able to read in "
                    "order to run. Keep it somewhere else."
                )
