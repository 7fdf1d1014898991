import pytest

from checks.language.parser import is_relation, split
from checks.language.tokens import canonical, tokenize


def texts(latex):
    return [token.text for token in tokenize(latex)]


@pytest.mark.parametrize(
    "spellings",
    [
        (r"a\le b", r"a \leq b", "a≤b", r"a\leqslant b", "a<=b"),
        (r"\|x\|", r"\lVert x\rVert", r"\left\Vert x\right\Vert", "||x||", "‖x‖"),
        (r"\hat f", r"\widehat{f}", r"\hat{ f }"),
        (r"\frac12", r"\dfrac{1}{2}", r"\tfrac1{2}", "½"),
        ("(x)", r"\left( x \right)", r"\bigl(x\bigr)", r"\Big(\,x\!\Big)"),
        (r"\mathbb E", r"\mathbb{E}", "𝔼", r"\operatorname{E}"),
        (r"\mathcal F", r"{\cal F}", "ℱ"),
        (r"\epsilon^2-x_1", r"\varepsilon^{2}-x_{1}", "ε²−x₁"),
        ("x^{-12}", "x⁻¹²"),
        ("A^T", r"A^\top", r"A^{\intercal}", r"A^{\mathsf T}", r"A^\mathrm{T}"),
        ("a=b", "a:=b", r"a\coloneqq b", r"a\overset{\text{def}}{=}b"),
        (r"\Pr", r"\mathbb{P}"),
        (r"\,dx", r"\mathrm{d}x", r"{\rm d}x"),
        (r"\operatorname{Var}", r"\mathrm{var}", r"\text{Var}"),
        ("1000000", r"1\,000\,000", "1{,}000{,}000"),
    ],
)
def test_spellings_of_one_formula_give_the_same_tokens(spellings):
    assert len({tuple(texts(spelling)) for spelling in spellings}) == 1


@pytest.mark.parametrize(("a", "b"), [("x^23", "x^{23}"), ("|a||b|", r"|a\|b|"), (r"\mathcal F", "F"), ("a<b", "a<=b")])
def test_different_formulas_keep_different_tokens(a, b):
    assert texts(a) != texts(b)


def test_a_limit_is_no_transpose():
    assert "T" in texts(r"\sum_{j=1}^T x")


def test_tokens_point_at_their_source():
    source = r"a \leq \mathbb{E} \unknown"
    assert [source[t.start : t.end] for t in tokenize(source)] == ["a", r"\leq", r"\mathbb{E}", r"\unknown"]


@pytest.mark.parametrize(
    ("written", "name"),
    [
        (r"\beta_j^*", r"\beta^*_j"),
        (r"\beta^{\star}_{j}", r"\beta^*_j"),
        (r"C'_C", "C_C'"),
        (r"C_C^\prime", "C_C'"),
        (r"\hat{f}", r"\widehat f"),
        (r"r_{\cdot}", r"r_\cdot"),
        (r"\delta_{\mathrm{max}}", r"\delta_{\max}"),
        (r"\mathcal{G}_{n}", r"\mathcal G_n"),
        (r"\lVert\cdot\rVert_{\hat{P}_n, 2}", r"\|\cdot\|_{\widehat P_n,2}"),
        (r"\|\cdot\|_\mathcal{H}", r"\|\cdot\|_{\mathcal H}"),
    ],
)
def test_canonical_names(written, name):
    assert canonical(written) == name == canonical(name)


@pytest.mark.parametrize(
    ("display", "parts"),
    [
        (r"a=b,\qquad c>0.", ["a=b", "c>0"]),
        (r"a=b\text{ and }c=d", ["a=b", "c=d"]),
        (r"a_i\ge a_j\qquad(i,j=1,\ldots,n).", [r"a_i\ge a_j", r"(i,j=1,\ldots,n)"]),
        (r"a<b\quad\text{for all }h\in S,\qquad K\ge1", ["a<b", r"\text{for all }h\in S", r"K\ge1"]),
        (r"a&=b\\&\quad+c\\&\le d", [r"a&=b\\&\quad+c\\&\le d"]),
        (r"\max\{a,\quad b\}\le c", [r"\max\{a,\quad b\}\le c"]),
    ],
)
def test_split(display, parts):
    assert [display[start:end] for start, end in split(display)] == parts


def test_a_relation_has_its_sign_outside_brackets():
    assert is_relation(r"\sum_{i=1}^n x_i\leq 1")
    assert not is_relation(r"\sum_{i=1}^n x_i")
    assert not is_relation(r"\{x:x>0\}")
