import os

import pytest

from checks.cli import run
from checks.running import ONE_THREAD

os.environ.update(ONE_THREAD)


@pytest.fixture(autouse=True, scope="session")
def _temporary_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEMMACHECK_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A working folder with an empty cache of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LEMMACHECK_CACHE", str(tmp_path / "cache"))
    return tmp_path


@pytest.fixture
def lemmacheck(capsys):
    """The command line, in this process: it gives the exit status, standard output and standard error."""

    def call(*arguments):
        return run([str(argument) for argument in arguments]), *capsys.readouterr()

    return call
