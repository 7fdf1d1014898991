from pathlib import Path

import pytest
from output.html import sample

from checks.inputs import check_inputs, read_inputs
from checks.options import Options


@pytest.fixture(scope="package")
def growth(tmp_path_factory):
    return sample.write_catalogue(tmp_path_factory.mktemp("growth"))


@pytest.fixture
def checked(growth, tmp_path, monkeypatch):
    """Check files, given as names and texts, with the sample catalogue or without any."""
    monkeypatch.chdir(tmp_path)

    def check(files, *, catalogue=True, **settings):
        for name, text in files.items():
            Path(name).write_text(text)
        options = Options(effort="quick", jobs=1, catalogues=("none", *[growth] * catalogue), **settings)
        return check_inputs(read_inputs(list(files), options), options)

    return check
