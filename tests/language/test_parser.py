import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.errors import ReadError
from checks.language.notation import BOOLEAN, INTEGER, REAL, SET, Type, family, function
from checks.language.parser import parse
from checks.language.printer import latex
from checks.language.tree import node, num, sym
from checks.language.typecheck import type_of

n, m = sym("n"), sym("m")
VALUES = Type("vector", (n,), points="x")
NOTATION = {
    **dict.fromkeys(("u", "v", "g", r"\beta^*"), Type("vector", (n,))),
    **dict.fromkeys(("f", "N", r"\|\cdot\|_n", r"\mathcal G_n"), function()),
    "w": Type("vector", (m,)),
    "A": Type("matrix", (n, n)),
    "B": Type("matrix", (m, n)),
    "h": VALUES,
    "S": SET,
    "L^2": SET,
    "n": INTEGER,
    "X": Type("real", random=True),
    r"\delta_n": REAL,
    r"r_\cdot": family(),
    r"\Delta_\cdot": family(VALUES),
    r"Z_\cdot": family(called=True),
}
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=250)


def read(source):
    return parse(source, NOTATION)


READINGS = [
    ("a-bc/d", "add(a, neg(div(mul(b, c), d)))"),
    (r"a/b/c\cdot d", "mul(div(div(a, b), c), d)"),
    (r"\sqrt n\delta2^{-j}", r"mul(sqrt(n), \delta, pow(2, neg(j)))"),
    ("x^23y", "mul(pow(x, 2), 3, y)"),
    (r"\ln n+1", "add(log(n), 1)"),
    (r"\sin^2x\cos2x", "mul(pow(sin(x), 2), cos(mul(2, x)))"),
    (r"\log_2x", "div(log(x), log(2))"),
    (r"\operatorname{tr}(A)^2", "pow(tr(A), 2)"),
    (r"\ln\det(A)", "log(det(A))"),
    (r"r\mathbb E\|g\|_2^2/\sqrt n", "div(mul(r, expect(pow(norm[2](g), 2))), sqrt(n))"),
    (r"E[X]^2", "pow(expect(X), 2)"),
    (r"\mathbb E(X-a)^2", "expect(pow(add(X, neg(a)), 2))"),
    (r"P(X>a|X>b)", "prob(given(gt(X, a), gt(X, b)))"),
    ("P(1-a)", "mul(P, add(1, neg(a)))"),
    ("||a|-|b||", "abs(add(abs(a), neg(abs(b))))"),
    ("|a-2|b||", "abs(add(a, neg(mul(2, abs(b)))))"),
    ("(a)_+^2", "pow(pos(a), 2)"),
    (r"\|h\|^2_n", r"pow(apply(\|\cdot\|_n, h), 2)"),
    (r"\|v\|_p", "norm(v, p)"),
    (r"v^Tv+Ta^T", "add(mul(transpose(v), v), mul(T, pow(a, T)))"),
    (r"u\cdot v", "inner(u, v)"),
    (r"v^2_i+A_{ij}+A_{12}", "add(pow(index(v, i), 2), index(A, i, j), index(A, 1, 2))"),
    (r"\beta_{1:T}^*", r"slice(\beta^*, 1, T)"),
    (r"h(x_i)+\Delta_j(x_{ij})", r"add(index(h, i), index(apply(\Delta_\cdot, j), i))"),
    (r"\delta_nr_{j-1}Z_s(g)", r"mul(\delta_n, apply(r_\cdot, add(j, neg(1))), apply(Z_\cdot, s, g))"),
    ("af'(x)+f^{(4)}", "add(mul(a, apply(prime(f, 1), x)), prime(f, 4))"),
    (r"N(a,\cdot)", "lambda(tuple(t), apply(N, a, t))"),
    (r"\sum_{i=1}^nv_i+1", "add(sum(tuple(i), and(le(1, i), le(i, n)), index(v, i)), 1)"),
    (r"\sum_{i\ne j}A_{ij}", "sum(tuple(i, j), and(ne(i, j)), index(A, i, j))"),
    (r"v_i\sum_{j\ne i}v_j", "mul(index(v, i), sum(tuple(j), and(ne(j, i)), index(v, j)))"),
    (r"\prod_iu_i\prod_iv_i", "mul(prod(tuple(i), and(), index(u, i)), prod(tuple(i), and(), index(v, i)))"),
    (r"\sup_{v\in S:\|v\|\le1}a", "sup(tuple(v), and(in(v, S), le(norm(v), 1)), a)"),
    (r"\min_{0<t<1}t", "inf[attained](tuple(t), and(lt(0, t), lt(t, 1)), t)"),
    (r"\int_0^1\frac{dx}{1+x}", "integral(tuple(x), div(1, add(1, x)), 0, 1)"),
    (r"\int f''f''", r"apply(\int, mul(prime(f, 2), prime(f, 2)))"),
    (r"\lim_{x\to0^+}x", "limit[+](tuple(x), x, 0)"),
    (r"\frac{d^2}{dx^2}e^x", "derivative(exp(x), x, 2)"),
    (r"1+3+\cdots+(2n-1)", "sum(tuple(i), and(le(1, i), le(i, n)), add(mul(2, i), neg(1)))"),
    (r"f\in W^{2,2}\cap L^2", "in(f, cap(W^{2,2}, L^2))"),
    (r"\sum_{1\le i\ne j\le n}1", "sum(tuple(i, j), and(le(1, i), ne(i, j), le(j, n), le(i, n), le(1, j)), 1)"),
    (r"\sum_{\substack{i,j\\i<j}}1", "sum(tuple(i, j), and(lt(i, j)), 1)"),
    (r"\left<u,v\right>\|v\|_A", "mul(inner(u, v), sqrt(mul(transpose(v), A, v)))"),
    (r"\int_0^1d\,x\,dx", "integral(tuple(x), mul(d, x), 0, 1)"),
    (r"\int_0^1\int_0^xy\,dy\,dx", "integral(tuple(x), integral(tuple(y), y, 0, x), 0, 1)"),
    (r"\left|a|b|c\right|", "abs(mul(a, abs(b), c))"),
    (r"\sup_{a_1,a_2}a_1", "sup(tuple(a_1, a_2), and(), a_1)"),
    (r"\int d\cdot t", r"apply(\int, mul(d, t))"),
    (r"\Phi^2\cdot(a+b)", r"mul(pow(\Phi, 2), add(a, b))"),
    (r"a,b>0", "and(gt(a, 0), gt(b, 0))"),
    (r"a\in(0,1)", "in(a, interval[()](0, 1))"),
    (r"\{v\in S:a<1\}", "setof(tuple(v), and(in(v, S), lt(a, 1)))"),
    (r"X\sim\chi^2_k", "sim(X, law[chi2](k))"),
    (r"\mathbf 1\{a<b\}", "indicator(lt(a, b))"),
    (r"@a-1;\land\neg(a<b)\implies@b;<1.", "implies(and(slot[a-1](), not(lt(a, b))), lt(slot[b](), 1))"),
    (r"\forall h\in S:a<1", "forall(tuple(h), and(in(h, S)), lt(a, 1))"),
    (r"\begin{cases}a,&a>0\\0&\text{otherwise}\end{cases}", "cases(a, gt(a, 0), 0)"),
]


@pytest.mark.parametrize(("source", "tree"), READINGS)
def test_reading_and_printing(source, tree):
    assert repr(read(source)) == tree
    assert read(latex(read(source), NOTATION)) == read(source)


@pytest.mark.parametrize(
    ("source", "cause", "place"),
    [
        ("1+a/bc", "may mean", "/bc"),
        ("a/2b", "may mean", "/2b"),
        (r"\log p/q", "inside or outside", r"\log p/"),
        (r"\log(x)^2", "may mean", r"\log(x)^"),
        (r"2\frac12", "mixed number", r"2\frac12"),
        ("1e-9", "power of ten", "1e-"),
        ("q(x)", "call or a product", "q(x)"),
        (r"\sum_iu_i-v_i", "bracket its body", "-v_i"),
        (r"1+3+\cdots+n", "pattern", r"1+3+\cdots+n"),
        (r"a\ll b", "no exact meaning", r"\ll"),
        (r"a+\foo", "not notation", r"\foo"),
        (r"\prod_iv_i/n", "inside or outside", r"\prod_iv_i/n"),
        (r"\frac{d}{dx}(x+1)x", "inside or outside", r"\frac{d}{dx}(x+1)x"),
        (r"\sum_{i=1}^n\forall", "missing", r"\forall"),
        ("a+(b", "never closed", "("),
        ("a+b)", "closes nothing", ")"),
        ("x^2^3", "twice|unclear", "^"),
        (r"a<b\text{ mostly}", "words", r"\text{ mostly}"),
        (r"X\sim\operatorname{Zipf}(2)", "unknown law", r"\operatorname{Zipf}"),
    ],
)
def test_doubt_is_refused_with_its_place(source, cause, place):
    with pytest.raises(ReadError, match=cause) as caught:
        read(source)
    assert source[slice(*caught.value.span)] == place


@pytest.mark.parametrize(
    "source",
    [
        "(" * 5000 + "x" + ")" * 5000,
        "(" * 2000 + "x" + ")" * 2000,
        r"\sqrt" * 900 + " x",
        r"\neg" * 900 + " x",
        "x" + "/2" * 2000,
        r"\forall x:" * 300 + "x<1",
        "9" * 101,
        "0<I(" * 20 + "0<x<1" + ")<2" * 20,
    ],
    ids=lambda source: source[:12],
)
def test_limits(source):
    with pytest.raises(ReadError, match=r"longer|deep|digits"):
        read(source)


def test_a_long_flat_sum_is_shallow():
    assert len(read("+".join("x" * 2000)).args) == 2000


def test_spans_cover_what_was_written():
    source = r"\left(a+b\right)^{2} \le 16\,t"
    left, right = read(source).args
    assert [source[slice(*tree.span)] for tree in (left, right, right.args[0])] == [source[:20], r"16\,t", "16"]


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        (r"u^\top Av", REAL),
        (r"uv^\top", Type("matrix", (n, n))),
        ("Bv+w", Type("vector", (m,))),
        (r"(A+aI)^{-1}v", Type("vector", (n,))),
        (r"\sum_{k=1}^nk^2", INTEGER),
        ("f''f-f", function()),
        (r"(a/b)(S\cap S)-h", SET),
        (r"Av=0\land A\succ0", BOOLEAN),
    ],
)
def test_types(source, kind):
    assert type_of(read(source), NOTATION) == kind


@pytest.mark.parametrize(
    ("source", "place"),
    [
        ("2(1+v)", "(1+v)"),
        ("v+w", "v+w"),
        ("Aw", "Aw"),
        ("uv", "uv"),
        ("a<v", "v"),
        (r"\det(B)", "B"),
        (r"\sin(A)", "A"),
        (r"\mathbb P(a)", "a"),
        (r"\sum_iq_i", "q_i"),
        (r"\operatorname{foo}(a)", r"\operatorname{foo}"),
    ],
)
def test_ill_typed(source, place):
    with pytest.raises(ReadError) as caught:
        type_of(read(source), NOTATION)
    assert source[slice(*caught.value.span)] == place


LEAVES = r"a x e d n 2 10 0.5 \pi \delta_n v_i A_{ij} r_j h(x_i) \|v\|_2 \|h\|_n X @s; Z_s(g) (u^Tv)"
FORMS = r"""#+# #-# -# #\cdot# (#)(#) #/(#) \frac{#}{#} (#)^{1+#} e^{2#} \sqrt{#} \left|#\right| (#)! (#)_+ f(#) f''(#)
\log(#) \sin(#) \Phi(#) \binom{#}{#} \max\{#,#\} \lfloor{#}\rfloor \mathbb{E}[#] P(#<#) \mathbf{1}\{#<#\le#\} r_{#}
\sum_{i=1}^{#}(#) \prod_{i<j}(#) \sup_{x>#}(#) \int_{#}^{#}(#)dx \lim_{x\to#}(#) \frac{d}{dx}(#) \|(#)v\|_{p}"""


def filled(form, parts):
    for part in parts:
        form = form.replace("#", f"({part})", 1)
    return form


terms = st.recursive(
    st.sampled_from(LEAVES.split()),
    lambda inner: st.builds(filled, st.sampled_from(FORMS.split()), st.tuples(inner, inner, inner)),
    max_leaves=20,
)


@seeded
@given(terms)
def test_a_printed_tree_reads_as_itself(source):
    tree = read(source)
    assert read(latex(tree, NOTATION)) == tree


PIECES = [*LEAVES.split(), *FORMS.replace("#", " ").split(), *"(){}[]|^_',:=&", r"\ldots", r"\in", r"\sim", r"\forall"]


@seeded
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=10).map(" ".join))
def test_any_input_gives_a_located_tree_or_a_located_error(source):
    try:
        spans = [part.span for part in read(source).walk()]
    except ReadError as error:
        spans = [error.span]
    assert all(0 <= start <= end <= len(source) for start, end in spans)


def test_a_semicolon_and_the_index_of_a_variable_are_printed():
    notation = {"f": function()}
    assert latex(parse("f(x;y)", notation), notation) == "f(x;y)"
    assert r"{\partial v_i}" in latex(node("derivative", sym("u"), node("index", sym("v"), sym("i")), num(1)))
