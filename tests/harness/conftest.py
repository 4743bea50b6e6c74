import psutil
import pytest


@pytest.fixture
def sandbox(tmp_path, monkeypatch):
    """Work in an empty folder, and fail if a process is left behind."""
    monkeypatch.chdir(tmp_path)
    before = set(psutil.Process().children(recursive=True))
    yield tmp_path
    assert set(psutil.Process().children(recursive=True)) <= before
