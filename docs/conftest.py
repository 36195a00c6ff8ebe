import pytest


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    """The examples write their files where they run, as they would for a reader."""
    monkeypatch.chdir(tmp_path)
