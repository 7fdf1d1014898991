"""Unusable input is refused with its place and its cause."""

import os
from pathlib import Path

import pytest

from checks.documents.read import parse_document, read_document
from checks.documents.sources import MAX_SIZE
from checks.errors import InputError

DOUBLING = "".join(
    rf"\def\{a}{{\{b}\{b}}}" for a, b in zip("abcdefghijklmnopqrstuvwxy", "bcdefghijklmnopqrstuvwxyz", strict=True)
)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("n.tex", r"\def\a{\a}$\a$", "nested past"),
        ("n.tex", r"\newcommand\a[1][x]{\a }$\a$", "nested past"),
        ("n.tex", r"\def\a#1#2{}" + r"\a{" * 20_000 + "}" * 20_000, "in all"),
        ("n.tex", r"\def\a#1{" + "$x$ " * 1000 + r"}\a{" + "y" * 50_000 + "}", "repeat this text"),
        ("n.tex", r"\usepackage{" + "absent," * 2000 + "}", "over the limit"),
        ("n.md", r"$\def\a{x\b}\def\b{\a y}\a$", "nested past"),
        ("n.tex", r"\def\a#1{\a{#1#1}}$\a x$", "expands past"),
        ("n.tex", DOUBLING + r"\def\z{}$\a$", "expands past"),
        ("n.tex", r"\def\a{" + "x" * 100_000 + "}" + r"\a" * 50, "in all"),
        ("n.tex", r"\section{" * 5000 + "}" * 5000, "nested past"),
        ("n.tex", r"\iffalse $a$", r"Add \\fi"),
        ("n.tex", r"\begin{verbatim} $a$", r"Add \\end"),
        ("n.tex", r"\input{absent}", "does not exist"),
        ("n.md", "<!-- $a$", "Add -->"),
        ("n.md", "```\n$a$", "Add a line with ```"),
        ("n.html", "<script>$a$", "Add </script>"),
        ("n.md", "a\x00", "U.0000"),
    ],
    ids=lambda value: value[:24],
)
def test_refusals(name, text, cause):
    with pytest.raises(InputError, match=rf"^{name}:1:\d+: .*{cause}"):
        parse_document(text, Path(name))


def test_deep_brackets_are_left_to_the_parser():
    latex = "{(" * 5000 + "x" + ")}" * 5000
    assert [f.latex for f in parse_document(f"${latex}$", Path("n.tex")).formulas()] == [latex]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"a\ncaf\xe9", ":2: the byte 0xe9 is not UTF-8"),
        ("a".encode("utf-16"), "not UTF-8"),
        (b"a" * (MAX_SIZE + 1), "limit"),
    ],
    ids=["latin-1", "utf-16", "large"],
)
def test_unusable_files(tmp_path, data, cause):
    (tmp_path / "n.md").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_document(tmp_path / "n.md")


def test_a_missing_file_and_a_folder(tmp_path):
    for path in (tmp_path / "absent.md", tmp_path):
        with pytest.raises(InputError, match="cannot be read"):
            read_document(path)


def test_a_file_that_includes_itself(tmp_path):
    (tmp_path / "a.tex").write_text(r"\input{b}")
    (tmp_path / "b.tex").write_text("\n\\input{./a}")
    with pytest.raises(InputError, match=r"b\.tex:2:1: .* includes itself"):
        read_document(tmp_path / "a.tex")


def test_files_that_double_at_each_level(tmp_path):
    for level in range(20):
        (tmp_path / f"{level}.tex").write_text(rf"\input{{{level + 1}}}" * 2 * (level < 19))
    with pytest.raises(InputError, match="over the limit"):
        read_document(tmp_path / "0.tex")


@pytest.fixture
def project(tmp_path):
    """A folder `project/notes`, with a file beside it and one outside the project."""
    (tmp_path / "project/notes").mkdir(parents=True)
    (tmp_path / "project/near.tex").write_text("$a$")
    (tmp_path / "far.tex").write_text("$b$")
    return tmp_path / "project"


def test_input_reaches_the_repository_or_else_the_folder(project):
    with pytest.raises(InputError, match="outside"):
        parse_document(r"\input{../near}", project / "notes/n.tex")
    (project / ".git").mkdir()
    assert [f.latex for f in parse_document(r"\input{../near}", project / "notes/n.tex").formulas()] == ["a"]


@pytest.mark.parametrize(
    "name", ["../../far", "../../absent", "{root}/far.tex", "link", "folder/far", "../.git/config"]
)
@pytest.mark.parametrize(("suffix", "form"), [("tex", r"\input{NAME}"), ("qmd", "{{< include NAME >}}")])
def test_input_stays_inside(project, name, suffix, form):
    (project / ".git").mkdir()
    (project / ".git/config").write_text("$c$")
    (project / "notes/link").symlink_to(project.parent / "far.tex")
    (project / "notes/folder").symlink_to(project.parent)
    with pytest.raises(InputError, match="outside"):
        parse_document(form.replace("NAME", name.format(root=project.parent)), project / f"notes/n.{suffix}")


def test_input_reads_regular_files_only(project):
    os.mkfifo(project / "pipe.tex")
    (project / "loop.tex").symlink_to("loop.tex")
    for name in ("pipe", "loop", "notes", "x" * 5000):
        with pytest.raises(InputError, match="does not exist"):
            parse_document(rf"\input{{{name}}}", project / "n.tex")
