"""From a wheel, in an environment that cannot see this checkout, the whole course builds."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

from book import NOTEBOOKS, PAGES, ROOT


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout.strip()


def test_a_readers_copy_from_the_wheel_runs_and_builds(tmp_path, built):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        notebooks = {Path(name).name for name in archive.namelist() if name.endswith(".ipynb")}
    assert not notebooks & {master.name for master in ROOT.glob("classroom/*.ipynb")}

    venv.create(tmp_path / "env", symlinks=True)
    python = tmp_path / "env/bin/python"
    pip = [sys.executable, "-m", "pip", "--python", python]
    run(*pip, "install", "--no-deps", "--no-index", wheel, cwd=tmp_path)
    # Borrow the other packages, so that the test needs no network. Python reads no .pth file in
    # a folder added this way, so the checkout's own install stays out of sight.
    (packages,) = tmp_path.glob("env/lib/python*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = run(python, "-c", "import logitlab; print(logitlab.__file__)", cwd=tmp_path)
    assert Path(where).is_relative_to(packages)

    run(python.with_name("logitlab"), "new", "course", cwd=tmp_path)
    assert len(list(tmp_path.glob("course/chapters/*.ipynb"))) == len(NOTEBOOKS)
    jupyter_book = Path(sys.executable).with_name("jupyter-book")
    # The checkout's outputs are accepted only if the wheel's library is the same, byte for byte.
    # The lab runs afresh, since it reads shipped data, fits and draws.
    outputs = built("html").with_name(".outputs")
    shutil.copytree(outputs, tmp_path / "course/_build/.outputs")
    shutil.rmtree(tmp_path / "course/_build/.outputs/chapters/lab")
    log = run(python, jupyter_book, "build", "course", "-W", cwd=tmp_path)
    assert re.findall(r"running (chapters/\S+)", log) == ["chapters/lab"]
    assert [page for page in PAGES if not (tmp_path / "course/_build/html" / page).exists()] == []
