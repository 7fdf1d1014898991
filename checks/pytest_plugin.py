"""The options that pytest gains. It loads this in every project, so the engine is imported only when asked for."""

import pytest

from checks.arguments import EFFORTS
from checks.errors import InputError


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("lemmacheck").addoption
    add("--lemmacheck", action="append", default=[], metavar="NOTES", help="add a test for each claim in this file")
    add("--lemmacheck-catalogue", action="append", default=[], metavar="FILE.py", help="add a catalogue, or `none`")
    add("--lemmacheck-effort", choices=EFFORTS, default="normal", help="how long to search (default: normal)")
    add("--lemmacheck-seed", type=int, default=0, metavar="N", help="of the search (default: 0)")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("lemmacheck"):
        from checks.pytest_items import Batch

        config.addinivalue_line("markers", "lemmacheck: a claim in a document")
        try:
            config.pluginmanager.register(Batch(config))
        except InputError as error:
            raise pytest.UsageError(str(error)) from None
