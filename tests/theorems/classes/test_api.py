import doctest
import subprocess
import sys
from pathlib import Path

import theorems


def test_every_exported_name_resolves():
    assert [getattr(theorems, name).__name__ for name in dir(theorems)] == theorems.__all__
    assert not hasattr(theorems, "absent")


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, theorems; print(sorted({'numpy', 'scipy', 'flint'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_the_examples_of_the_manual_run():
    page = (Path(__file__).parents[3] / "docs" / "api.md").read_text(encoding="utf-8").replace("```", "")
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(page, {}, "api.md", None, 0))
    assert result.attempted > 20 and not result.failed
