"""Places, directives, included files and encodings."""

from pathlib import Path

import pytest

from checks.documents.model import Directive, Formula, Place, Prose
from checks.documents.read import parse_document, read_document
from checks.errors import InputError

EDITIONS = {
    "n.md": "# Means\n\nLemma 1 (Two terms). If \\(a>0\\), then\n\n\\[a+1/a\n\\ge 2.\\]\n",
    "n.qmd": "---\ntitle: Means\n---\n::: {#lem-a}\n## Two terms\nIf $a>0$, then\n\n"
    "$$\na+1/a\\ge 2.\n$$ {#eq-a}\n:::\n",
    "n.html": "<h1>Means</h1>\n<p>Lemma 1 (Two terms). If \\(a&gt;0\\), then</p>\n<p>\\[a+1/a\\ge 2.\\]</p>\n",
    "n.tex": "\\title{Means}\\def\\inv#1{1/#1}\n\\begin{document}\\maketitle"
    "\\begin{lemma}[Two terms]\nIf $a>0$, then\n\n"
    "\\begin{align}a+\\inv a\\\\&\\ge 2.\\end{align}\\end{lemma}\\end{document}\n",
}


def pieces(text, name):
    return [piece for block in parse_document(text, Path(name)).blocks for piece in block.pieces]


@pytest.mark.parametrize("name", EDITIONS)
def test_editions_agree(name):
    found = pieces(EDITIONS[name], name)
    assert ["".join(p.latex.split()) for p in found if isinstance(p, Formula)] == ["a>0", r"a+1/a\ge2."]
    assert [p.display for p in found if isinstance(p, Formula)] == [False, True]
    assert [p.text for p in found if isinstance(p, Prose)] == ["Means", "Lemma 1 (Two terms). If ", ", then"]


@pytest.mark.parametrize("name", EDITIONS)
def test_crlf_and_byte_order_mark_change_nothing(name, tmp_path):
    path, windows = tmp_path / name, "\ufeff" + EDITIONS[name].replace("\n", "\r\n")
    path.write_bytes(windows.encode())
    assert read_document(path) == parse_document(windows, path) == parse_document(EDITIONS[name], path)


@pytest.mark.parametrize(
    ("name", "text", "source", "start", "relation"),
    [
        ("n.md", "é\n\n> δ $a+\n> b\\le c$", "a+\n> b\\le c", (3, 6), (4, 4)),
        ("n.html", "<p>&amp; \\( a&lt;b\\le c&gt;d\\)", "a&lt;b\\le c&gt;d", (1, 13), (1, 19)),
        ("n.tex", "\\def\\n#1{|#1|}\n$\\n{x}\\le\\n{y}$", "\\n{x}\\le\\n{y}", (2, 2), (2, 7)),
        ("n.tex", "\\def\\i#1{#1}\n$\\i{x}\\le\\i{y}$", "\\i{x}\\le\\i{y}", (2, 2), (2, 7)),
        ("n.tex", "\\begin{align}\\label{a}\n a&=b\\\\\n &\\le c\n\\end{align}", "a&=b\\\\\n &\\le c", (2, 2), (3, 3)),
    ],
)
def test_places(name, text, source, start, relation):
    [formula] = parse_document(text, Path(name)).formulas()
    assert (formula.source, formula.place) == (source, Place(name, *start))
    assert formula.locate(formula.latex.index(r"\le")) == Place(name, *relation)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("n.tex", "\\def\\R{\\mathbb R}$a$\n%% lemmacheck: given x\\in\\R\n\n$b$"),
        ("n.tex", "\\def\\R{\\mathbb R}\\begin{gather}a\\\\\n% lemmacheck: given x\\in\\R\nb\\end{gather}"),
        ("n.md", "$\\def\\R{\\mathbb R}a$\n<!-- lemmacheck: given x\\in\\R -->\n\n$$b$$"),
        ("n.md", "$$\\def\\R{\\mathbb R}a\\\\\n<!-- lemmacheck: given x\\in\\R -->b$$"),
        ("n.md", "$a$\n[//]: # (lemmacheck: given x\\in\\mathbb R)\n$b$"),
        ("n.txt", "$a$\n% lemmacheck: given x\\in\\mathbb R\n$b$"),
        ("n.html", "<p>$a$</p>\n<!--lemmacheck: given x\\in\\mathbb&#32;R--><p>$b$</p>"),
    ],
)
def test_a_directive_stands_before_its_formula(name, text):
    first, directive, second = (p for p in pieces(text, name) if not isinstance(p, Prose))
    assert (first.latex, second.latex) == ("a", "b")
    column = text.splitlines()[1].index("lemmacheck") + 1
    assert directive == Directive("given", r"x\in\mathbb R", Place(name, 2, column))


def test_several_directives_in_one_comment_and_none_in_others():
    text = "<!--\nlemmacheck: drop a\nlemmacheck: ignore\n--><!-- run lemmacheck: often -->`<!-- lemmacheck: x -->`"
    found = [(p.verb, p.argument) for p in pieces(text, "n.md") if isinstance(p, Directive)]
    assert found == [("drop", "a"), ("ignore", "")]
    assert pieces("\\iffalse\n% lemmacheck: nonsense\n\\fi", "n.tex") == []


@pytest.mark.parametrize("comment", ["lemmacheck: gvien x>0", "lemmacheck:", "lemmacheck: claim", "lemmacheck given x"])
@pytest.mark.parametrize(("name", "form"), [("n.md", "a\n<!-- {} -->"), ("n.tex", "a\n   % {}")])
def test_a_malformed_directive_is_refused_at_its_place(name, form, comment):
    with pytest.raises(InputError, match=f"^{name}:2:6: "):
        pieces(form.format(comment), name)


def test_included_files_keep_their_own_places(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "mine.sty").write_text(r"\newcommand{\N}{\mathbb N}")
    (tmp_path / "parts/one.tex").write_text("\n $a\\in\\N$ \\input parts/two.tex\n\\endinput $z$")
    (tmp_path / "parts/two.tex").write_text("$b$")
    main = tmp_path / "main.tex"
    preamble = "\\documentclass{book}\\usepackage{amsmath,mine}\\input{glyphtounicode}\\begin{document}"
    main.write_text(preamble + "\\include{parts/one}\n$c$")
    assert [(f.latex, f.place) for f in read_document(main).formulas()] == [
        (r"a\in\mathbb N", Place(str(tmp_path / "parts/one.tex"), 2, 3)),
        ("b", Place(str(tmp_path / "parts/two.tex"), 1, 2)),
        ("c", Place(str(main), 2, 2)),
    ]


def test_quarto_includes(tmp_path):
    (tmp_path / "_part.qmd").write_text("$a$")
    document = parse_document("{{< include _part.qmd >}}\n\n$b$", tmp_path / "main.qmd")
    assert [(f.latex, Path(f.place.file).name) for f in document.formulas()] == [("a", "_part.qmd"), ("b", "main.qmd")]
