import json
import multiprocessing
import shutil
from pathlib import Path

import pytest
from running import toy
from running.faults import Square

from checks.catalogue.compile import Compiler
from checks.catalogue.loading import load_catalogue
from checks.language.standalone import read_statement
from checks.language.tree import sym
from checks.options import Options
from checks.running import cache, execute, fingerprints, workers
from checks.running.keys import keys
from checks.running.tasks import Problem, Prove, Search

pytestmark = pytest.mark.usefixtures("folder")


@pytest.fixture
def ran(monkeypatch):
    """What workers are to judge: the formula of a search, or "proof"."""
    seen, run = [], workers.run_locally

    def spy(tasks, jobs):
        judging = (task for task in tasks.values() if isinstance(task, Search | Prove))
        seen.extend(getattr(task, "formula", "proof") for task in judging)
        return run(tasks, jobs)

    monkeypatch.setattr(workers, "run_locally", spy)
    return seen


@pytest.fixture(scope="module", autouse=True)
def _imported_once():
    """Forked workers inherit these, and need not import them in every test."""
    import checks.proof.prove
    import checks.search.automatic
    import checks.search.search  # noqa: F401


ALL = [r"y\ge2x", r"y/x\ge2", "z^4+1>0"]
EDITS = {
    "claim": ("z^4+1>0", "z^4-1>0", [], 1, ["z^4-1>0", "proof"]),
    "hypothesis": ("x>0", "x<0", [], 1, [*ALL[:2], "proof", "proof"]),
    "definition": ("y=x^2+1", "y=x^2", [], 1, [*ALL[:2], "proof"]),
    "premise": (r"y\ge2x", r"y\ge3x", [], 1, [r"y\ge3x", "proof", ALL[1]]),  # what rests on it is only searched
    "true premise": (r"y\ge2x", r"y\ge x", [], 0, [r"y\ge x", "proof", "proof"]),
    "prose": ("# Squares\n", "# On squares\n\nSome new words.\n", [], 0, []),
    "moved lines": ("# Apart", "\n\n\n# Apart", [], 0, []),
    "respelling": (r"y/x\ge2", r"\frac{y}{x}\geq 2", [], 0, [r"\frac{y}{x}\geq 2"]),
    "seed": ("", "", ["--seed", "1"], 0, ALL),
    "effort": ("", "", ["--effort", "normal"], 0, []),  # what is proved is searched briefly
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_reruns_what_it_touches_and_equals_a_fresh_run(edit, lemmacheck, folder, ran):
    old, new, options, status, touched = EDITS[edit]
    common = ["check", "--format", "json", "--effort", "quick"]
    assert lemmacheck(*common, *toy.write(folder))[0] == 0
    ran.clear()
    cached = lemmacheck(*common, *toy.write(folder, old, new), *options)
    assert (cached[0], ran) == (status, touched)
    assert cached == lemmacheck(*common, *toy.write(folder, old, new), *options, "--no-cache", "--jobs", "1")


@pytest.mark.parametrize(("definition", "status", "searches"), [("y=2x+1", 0, 3), ("y=x^2", 1, 2)])
def test_no_full_search_under_a_change_that_is_known_to_be_wrong(definition, status, searches, lemmacheck, folder, ran):
    arguments = toy.write(folder, "y=x^2+1", definition)
    notes = folder / "notes.md"
    notes.write_text(notes.read_text().replace(r"y/x\ge2", r"\Gamma(y)\ge0.8"))
    assert lemmacheck("check", *arguments)[0] == status
    assert ran.count(r"\Gamma(y)\ge0.8") == searches


def test_the_bundled_statements_with_one_edit(lemmacheck, ran):
    original = Path(load_catalogue("least-squares").statements).read_text("utf-8")
    common = ["check", "--format=json", "--effort=quick", "--only=complexity-upper", "--only=basic-inequality"]
    assert lemmacheck(*common)[0] == 0
    ran.clear()
    Path("copy.md").write_text("\n\n" + original.replace(r"\frac12\|\widehat\Delta", r"3\|\widehat\Delta"), "utf-8")
    cached = lemmacheck(*common, "copy.md")
    assert cached[0] == 1
    assert [formula[:3] for formula in ran] == [r"3\|", "pro"]
    assert cached == lemmacheck(*common, "copy.md", "--no-cache", "--jobs=3")


def test_paths_are_no_part_of_a_key(lemmacheck, folder, ran):
    (folder / "elsewhere").mkdir()
    lemmacheck("check", *toy.write(folder))
    ran.clear()
    assert lemmacheck("check", *toy.write(folder / "elsewhere"))[0] == 0
    assert not ran


def test_spans_count_for_a_search_and_not_for_a_proof():
    first, second = read_statement("x<1", []), read_statement("x < 1", [])
    assert len(set(keys([Prove(first), Prove(second)]))) == 1
    assert len(set(keys([Search(Problem(first), 0, "quick"), Search(Problem(second), 0, "quick")]))) == 2


@pytest.mark.parametrize("changed", ["mine.py", "helper.py", "package/inner.py"])
def test_a_catalogue_is_its_file_and_the_local_modules_that_it_imports(changed):
    def fingerprint():
        return fingerprints.of_catalogue.__wrapped__(str(Path("mine.py").resolve()))

    Path("package").mkdir()
    sources = {"mine.py": "import os, helper", "helper.py": "def f():\n    from package.inner import g"}
    for name, source in (sources | {"package/__init__.py": "", "package/inner.py": "import numpy"}).items():
        Path(name).write_text(source)
    before = fingerprint()
    Path("unrelated.py").write_text("x = 1")
    assert fingerprint() == before
    Path(changed).write_text(Path(changed).read_text() + "\nx = 1")
    assert fingerprint() != before


@pytest.mark.parametrize("part", ["of_engine", "of_libraries"])
def test_other_code_means_other_outcomes(part, monkeypatch):
    execute.execute([Square(2, "log")], Options())
    monkeypatch.setattr(fingerprints, part, lambda: "upgraded")
    execute.execute([Square(2, "log")], Options())
    assert Path("log").read_text() == "2\n2\n"


def test_no_cache_neither_reads_nor_writes():
    execute.execute([Square(2, "log")], Options())
    execute.execute([Square(2, "log"), Square(3)], Options(cache=False))
    assert Path("log").read_text() == "2\n2\n"
    assert len(list(Path("cache").glob("*/*"))) == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda saved: saved[: len(saved) // 2],
        lambda saved: saved.replace(b'"square": 4', b'"square": 5'),
        lambda _: b"\xff\x00",
        lambda _: b"[]",
        lambda _: b"[" * 100_000,
    ],
)
def test_a_damaged_entry_is_computed_again(damage):
    execute.execute([Square(2)], Options())
    (entry,) = Path("cache").glob("*/*")
    entry.write_bytes(damage(entry.read_bytes()))
    assert execute.execute([Square(2)], Options()) == [{"square": 4}]
    assert json.loads(entry.read_bytes())["outcome"] == {"square": 4}


def test_a_cache_that_cannot_be_written():
    execute.execute([Square(2)], Options())
    Path("cache").chmod(0o555)
    assert execute.execute([Square(2), Square(3)], Options()) == [{"square": 4}, {"square": 9}]
    Path("cache").chmod(0o755)
    shutil.rmtree("cache")
    Path("cache").write_text("a file, and no folder")
    assert execute.execute([Square(2)], Options()) == [{"square": 4}]


def test_two_runs_at_once():
    tasks = [Square(k) for k in range(60)]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        both = pool.starmap(execute.execute, [(tasks, Options())] * 2)
    assert both == [[{"square": k * k} for k in range(60)]] * 2
    assert len(list(Path("cache").glob("*/*"))) == 60


def test_the_cache_is_bounded_and_removes_only_its_own_files(monkeypatch):
    monkeypatch.setattr(cache, "FOLDER_BYTES", 4096)
    cache.save("first", {})
    foreign = next(Path("cache").iterdir()) / "mine.json"
    foreign.write_text("{}")
    for k in range(1000):
        cache.save(str(k), {"k": k})
    assert len(list(Path("cache").glob("*/*"))) <= 256 + 1
    assert foreign.exists()


def test_only_the_claims_that_an_edit_reaches_are_compiled_again(lemmacheck, folder, monkeypatch):
    common, compiled, asserted = ["check", "--effort", "quick"], [], Compiler.asserted
    assert lemmacheck(*common, *toy.write(folder))[0] == 0
    monkeypatch.setattr(Compiler, "asserted", lambda *given: compiled.append(given[-1]) or asserted(*given))
    assert lemmacheck(*common, *toy.write(folder, "z^4+1>0", "z^4+2>0"))[0] == 0
    assert set(compiled) == {"quartic"}


def test_a_saved_value_cannot_name_code():
    assert cache.recall("", "tree", lambda: sym("x")) == cache.recall("", "tree", lambda: None) == sym("x")
    cache.recall("", "code", lambda: Path("x"))
    assert cache.recall("", "code", lambda: "afresh") == "afresh"


def test_other_notes_do_not_load_the_catalogue_again(lemmacheck, monkeypatch):
    Path("notes.md").write_text("Let $x>0$. Then $x+1/x\\ge2$.\n")
    first = lemmacheck("check", "notes.md")
    monkeypatch.setattr("checks.checking.plan.load_catalogue", None)
    assert lemmacheck("check", "notes.md") == first and first[0] == 0
