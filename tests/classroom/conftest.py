import pytest
from worksheets import Course, run_here

from logitlab.classroom.execution.notebook_run import Runner


@pytest.fixture(autouse=True)
def _own_private_folder(tmp_path, monkeypatch):
    """No test may touch the secret of the person who runs it."""
    monkeypatch.setenv("LOGITLAB_PRIVATE", str(tmp_path / "private"))


@pytest.fixture
def no_kernels(monkeypatch):
    monkeypatch.setattr(Runner, "run", run_here)


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)
