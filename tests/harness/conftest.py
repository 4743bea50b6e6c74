import psutil
import pytest

from tests.harness.support import wait_until


@pytest.fixture
def sandbox(tmp_path, monkeypatch):
    """Work in an empty folder, and fail if a process is left behind."""
    monkeypatch.chdir(tmp_path)
    before = set(psutil.Process().children(recursive=True))
    yield tmp_path
    wait_until(lambda: set(psutil.Process().children(recursive=True)) <= before, seconds=10)
