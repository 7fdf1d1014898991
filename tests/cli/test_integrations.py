import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from running import toy

ROOT = Path(__file__).parents[2]
TOY = ["--lemmacheck=notes.md", "--lemmacheck-catalogue=none", "--lemmacheck-catalogue=toy.py"]
# Each process that hands tasks to workers leaves a line.
SPY = """
from checks.running import workers
run = workers.__dict__.setdefault("unspied", workers.run_locally)
workers.run_locally = lambda tasks, jobs: print(len(tasks), file=open("batches", "a"), flush=True) or run(tasks, jobs)
"""


def run_pytest(*arguments):
    """With the plugin under its installed name, in a project that has a package `checks` of its own."""
    shutil.copy(ROOT / "checks" / "pytest_plugin.py", "pytest_lemmacheck.py")
    Path("checks").mkdir()
    Path("checks/__init__.py").write_text("MINE = True")
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-p", "pytest_lemmacheck", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    return done.returncode, done.stdout + done.stderr


@pytest.fixture
def project(folder):
    toy.write(folder, r"y\ge2x", r"y\ge3x")
    Path("toy.py").write_text(toy.CATALOGUE + SPY)


@pytest.mark.usefixtures("project")
def test_one_test_a_claim_in_one_batch():
    status, output = run_pytest(*TOY, "-v")
    assert status == 1
    for part in ("notes.md::tangent FAILED", "notes.md::ratio PASSED", "notes.md:5:15 refuted", "FindingWarning: gap"):
        assert part in output
    assert "1 failed, 2 passed" in output
    # Three searches and two proofs; then two longer searches of the claim with a gap, the working and the repair.
    assert Path("batches").read_text().split() == ["5", "1", "1", "1", "1"]


@pytest.mark.usefixtures("project")
@pytest.mark.parametrize("parallel", [[], ["-p", "xdist.plugin", "-n", "2"]])
def test_only_the_selected_claims_are_judged_and_only_once(parallel):
    status, output = run_pytest(*TOY, "-k", "quartic", *parallel)
    assert status == 0 and "1 passed" in output
    assert Path("batches").read_text() == "2\n"


@pytest.mark.usefixtures("folder")
def test_a_document_with_nothing_to_check_is_a_usage_error():
    Path("empty.md").write_text("No formulas.")
    status, output = run_pytest("--lemmacheck", "empty.md", "--lemmacheck-catalogue=none")
    assert status == pytest.ExitCode.USAGE_ERROR and "nothing to check" in output


@pytest.mark.usefixtures("folder")
def test_the_plugin_is_inactive_unless_asked():
    Path("test_own.py").write_text("import checks\ndef test_mine(): assert checks.MINE")
    status, output = run_pytest()
    assert status == 0 and "1 passed" in output


def test_the_hook_and_the_documented_workflow_run(lemmacheck, folder):
    Path("notes.md").write_text("<!-- lemmacheck: check -->\n$2<1$\n")
    hook = re.search(r"entry: lemmacheck (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text())[1]
    assert lemmacheck(*shlex.split(hook), "notes.md")[0] == 1
    step = re.search(r"run: lemmacheck (.*)", (ROOT / "docs" / "ci.md").read_text("utf-8"))[1]
    status, output, _ = lemmacheck(*shlex.split(step))
    assert status == 1 and output.startswith("::error file=")
