import json
import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from running import toy

import checks

PROGRAM = [sys.executable, "-m", "checks"]
FALSE = "<!-- lemmacheck: given x>0 -->\n$$0\\le x\\le x^2$$\n"


@pytest.fixture(autouse=True)
def _notes(tmp_path, monkeypatch):
    """These tests share one cache."""
    monkeypatch.chdir(tmp_path)
    Path("false.md").write_text(FALSE)
    Path("true.md").write_text("<!-- lemmacheck: check -->\n$$-x^2\\le0$$\n")


@pytest.mark.parametrize(
    ("arguments", "status", "verdict"),
    [
        ([r"-x^2\le0"], 0, "proved"),
        (["-x<1", "--given", "-1<x", "--seed", "-3"], 0, "proved"),
        (["--given=-2<x", "--", "-x<1"], 1, "refuted"),
        ([r"x\le\nonsense"], 3, "undecided"),
        ([""], 3, "undecided"),
    ],
)
def test_claim(arguments, status, verdict, lemmacheck):
    code, output, error = lemmacheck("claim", "--format", "json", *arguments)
    saved = json.loads(output)
    assert (code, error, saved["schema"]) == (status, "", 1)
    assert [entry["verdict"] for entry in saved["claims"]] == [verdict]


def test_claim_prints_its_reading(lemmacheck):
    output = lemmacheck("claim", r"\dfrac{\sigma}{2} \geq \sigma", "--given", r"\sigma>0")[1]
    assert r"read as: \frac{\sigma}{2}\ge\sigma" in output and r"given: \sigma>0" in output
    assert "take σ = 1\n  left side σ/2 = 1/2\n  right side σ = 1\n  (exact)" in output


def test_several_files_with_options_between_them(lemmacheck):
    status, output, _ = lemmacheck("check", "true.md", "--catalogue", "none", "false.md", "./true.md")
    assert status == 1
    assert output.startswith("false.md:2:3 refuted line-2\n  0\\le x\\le x^2\n       ^^^^^^^^\n")
    assert "true.md" not in output and output.endswith("\n2 claims: 1 refuted, 1 proved\n")
    assert "true.md:2:3 proved" in lemmacheck("check", "true.md", "--catalogue=none", "--verbose")[1]


def test_a_broken_premise_names_what_no_longer_follows(lemmacheck, tmp_path):
    status, output, _ = lemmacheck("check", *toy.write(tmp_path, r"y\ge2x", r"y\ge3x"))
    assert status == 1
    assert output.index("refuted tangent") < output.index("no longer follows: ratio") < output.index("gap ratio")


def test_a_missing_claim(lemmacheck, tmp_path):
    status, output, _ = lemmacheck("check", *toy.write(tmp_path, "$z^4+1>0$", "nothing"))
    assert status == 3 and "missing quartic" in output


def test_explain_goes_down_to_the_cited_facts(lemmacheck, tmp_path):
    status, output, _ = lemmacheck("explain", "ratio", *toy.write(tmp_path))
    assert status == 0
    for part in ("proved ratio", "y=x^2+1", "x>0", "met the hypotheses", "1. By tangent", "tangent: proved"):
        assert part in output
    assert "square: cited\n    (x-1)² ≥ 0" in output
    assert "quartic" not in output


def test_replay_reports_as_check_did(lemmacheck):
    checked = lemmacheck("check", "false.md", "--catalogue=none")
    assert lemmacheck("check", "false.md", "--catalogue=none", "--format=json", "-o", "saved.json")[0] == 1
    assert lemmacheck("replay", "saved.json") == checked
    Path("saved.json").write_text(Path("saved.json").read_text().replace("x^2", "x+1"))
    status, output, _ = lemmacheck("replay", "saved.json")
    assert status == 3 and "does not verify" in output


@pytest.mark.parametrize(
    "source",
    [
        {},
        {"statement": 1, "given": []},
        {"statement": "x>1", "given": [None]},
        {"catalogue": "least-squares", "reading": {"young": 3}},
        {"catalogue": "least-squares", "reading": {}},
        {
            "catalogue": "least-squares",
            "reading": {},
            "scope": ["young", 99],
            "statement": "x>1",
            "given": [],
            "host": "",
        },
    ],
)
def test_a_damaged_source_is_told_so(lemmacheck, source):
    saved = json.loads(lemmacheck("claim", "x^2>x", "--format=json")[1])
    saved["claims"][0]["source"] = source
    Path("saved.json").write_text(json.dumps(saved))
    status, output, _ = lemmacheck("replay", "saved.json")
    assert status == 3 and "is not as this catalogue writes it" in " ".join(output.split())


@pytest.mark.parametrize("parameters", [{"y": [[1]]}, [], {"x near": "nothing", "x": {"rational": "1/0"}}])
def test_a_witness_of_other_parameters_is_told_so(lemmacheck, parameters):
    saved = json.loads(lemmacheck("claim", "x^2>x", "--format=json")[1])
    saved["claims"][0]["witness"]["parameters"] = parameters
    Path("saved.json").write_text(json.dumps(saved))
    status, output, _ = lemmacheck("replay", "saved.json")
    assert status == 3 and "as it is read now" in " ".join(output.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "absent.md"], "absent.md: "),
        (["check", ".", "-o", "true.md"], "an input of the run"),
        (["check", "empty.md", "--catalogue=none"], "empty.md: "),
        (["check", "true.md", "--catalogue=none", "--only", "line-3"], "did you mean line-2?"),
        (["check", "true.md", "--catalogue", "absent.py"], "absent.py: no such catalogue"),
        (["check", "--jobs", "-1"], "not a whole number"),
        (["check", "--format", "markdown"], "invalid choice"),
        (["check", "--frobnicate"], "unrecognized arguments: --frobnicate"),
        (["claim", "x", "-y"], "unrecognized arguments: -y"),
        (["claim", "x<1", "--given"], "expected one argument"),
        (["report", "true.md"], "required: -o"),
        (["review", "true.md", "--base", "HEAD", "--replace", "a", "b"], "not allowed with"),
        (["replay", "true.md"], "true.md: not a result"),
        (["check", "true.md", "-o", "./true.md"], "an input of the run"),
        (["check", "true.md", "-o", "link.md"], "an input of the run"),
        (["check", "main.tex", "-o", "part.tex"], "an input of the run"),
        (["replay", "true.md", "-o", "true.md"], "an input of the run"),
        (["claim", "1<2", "-o", "."], "is a folder"),
        (["claim", "1<2", "-o", "absent/out.txt"], "no folder absent"),
        (["claim", "1<2", "-o", "x" * 300], "x" * 300 + ": "),
        (["check", "\x1b[2J.md"], r"\x1b[2J.md: "),
    ],
)
def test_bad_input_gets_one_message(arguments, message, lemmacheck):
    Path("empty.md").write_text("No formulas.")
    Path("main.tex").write_text(r"\input{part}")
    Path("part.tex").write_text("% lemmacheck: check\n$1<2$")
    Path("link.md").symlink_to("true.md")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, output, error = lemmacheck(*arguments)
    assert (status, output, error.count("\n")) == (2, "", 1)
    assert message in error
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_output_replaces_a_file_whole(lemmacheck):
    Path("out.json").write_text("old")
    Path("out.json").chmod(0o640)
    with open("out.json") as reader:
        assert lemmacheck("claim", r"-x^2\le0", "--format=json", "-o", "out.json")[:2] == (0, "1 claim: 1 proved\n")
        assert reader.read() == "old"
    assert json.loads(Path("out.json").read_text())["claims"][0]["verdict"] == "proved"
    assert Path("out.json").stat().st_mode & 0o777 == 0o640
    assert sorted(os.listdir()) == ["false.md", "out.json", "true.md"]


def test_what_a_catalogue_prints_stays_out_of_the_json(lemmacheck, tmp_path):
    arguments = toy.write(tmp_path)
    Path("toy.py").write_text(toy.CATALOGUE + "print('loaded')")
    _, output, error = lemmacheck("check", *arguments, "--format=json", "--only=quartic")
    assert len(json.loads(output)["claims"]) == 1 and error == "loaded\n"


def test_help_imports_no_engine():
    done = subprocess.run([sys.executable, "-X", "importtime", *PROGRAM[1:], "--help"], capture_output=True, text=True)
    assert done.returncode == 0 and "exit status" in done.stdout
    assert not [name for name in ("numpy", "sympy", "z3", "flint", "rich", "checks.language") if name in done.stderr]


def test_closed_streams_keep_the_status():
    assert subprocess.run(["sh", "-c", '"$@" <&- >&- 2>&-', "sh", *PROGRAM, "claim", "2<1"]).returncode == 1


@pytest.mark.parametrize(("argument", "status"), [(r"\nonsense", 3), ("--help", 0)])
def test_a_closed_pipe_keeps_the_status(argument, status):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, "claim", argument], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (status, b"")


def test_an_ascii_terminal_and_bytes_that_are_no_text():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*PROGRAM, "claim", "σ≤".encode() + b"\xff"], capture_output=True, env=environment)
    assert (done.returncode, done.stderr) == (3, b"")
    assert rb"\u03c3" in done.stdout


def on_a_terminal(**environment):
    """All that a run shows there, when the progress bar does not wait."""
    script = "from checks import cli; from checks.output import terminal; terminal._PATIENCE = 0; cli.main()"
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [sys.executable, "-c", script, "claim", "--no-cache", "2<1"],
        stdout=theirs,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm", "NO_COLOR": ""} | environment,
    )
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while more := os.read(ours, 4096):
            shown += more
    os.close(ours)
    process.wait()
    return shown.decode()


def test_colour_and_progress_on_a_terminal():
    shown = on_a_terminal()
    assert "\x1b[1;31mrefuted" in shown and "checking" in shown
    assert "\x1b[1;31m" not in on_a_terminal(NO_COLOR="1")


def test_python_calls():
    assert checks.claim("-x<1", given="-1<x").verdict == "proved"
    assert checks.claim("-x<1", ["-2<x"], effort="quick").witness["kind"] == "exact"
    result = checks.check("true.md", Path("false.md"), catalogues="none")
    assert (result.status, [entry.verdict for entry in result.claims]) == (1, ["proved", "refuted"])
    with pytest.raises(checks.InputError, match="effort"):
        checks.claim("1<2", effort="hard")
    assert all(hasattr(checks, name) for name in dir(checks))


def test_the_other_commands_are_wired(lemmacheck):
    common = ["--catalogue=none", "--effort=quick"]
    status, output, _ = lemmacheck("review", "true.md", "--replace", "-x^2", "-x", "--format=markdown", *common)
    assert status == 1 and "refuted" in output
    status, output, _ = lemmacheck("audit", "true.md", "--format=json", *common)
    assert status == 0 and "constants" in json.loads(output)
    assert lemmacheck("report", "false.md", "-o", "page.html", *common)[:2] == (1, "1 claim: 1 refuted\n")
    assert "<html" in Path("page.html").read_text("utf-8")
