import json
from pathlib import Path

import pytest

FALSE = "% lemmacheck: check\n$2<1$\n"
pytestmark = pytest.mark.usefixtures("folder")


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content)


def verdicts(lemmacheck, *arguments):
    status, output, _ = lemmacheck("check", *arguments, "--catalogue=none", "--format=json")
    return status, [(entry["file"], entry["verdict"]) for entry in json.loads(output)["claims"]]


def test_each_document_is_checked_once_and_a_bad_one_stops_nothing(lemmacheck):
    write({"n/main.tex": r"\input{parts/a}", "n/parts/a.tex": FALSE, "n/empty.md": "", "n/bad.md": "<!-- open"})
    write({"n/.old/a.tex": FALSE, "n/_site/a.md": FALSE, "n/data.csv": FALSE})
    assert verdicts(lemmacheck, "n") == (1, [("n/parts/a.tex", "refuted"), ("n/bad.md", "undecided")])


def test_a_bad_file_is_never_a_pass(lemmacheck):
    write({"n/good.tex": FALSE.replace("<", ">"), "n/bad.md": "<!-- lemmacheck: drop nothing -->\n```"})
    assert verdicts(lemmacheck, "n")[0] == 3
    assert lemmacheck("check", "n", "n/missing.md")[0] == 2


def test_nothing_to_check(lemmacheck):
    write({"n/a.md": "Words."})
    assert lemmacheck("check", "n", "--catalogue=none")[0] == 2
    assert verdicts(lemmacheck, "n", "--allow-empty") == (0, [])
