import pytest

from checks.errors import ReadError
from checks.language.notation import VECTOR, function
from checks.language.parser import IllFormed, parse, readings
from checks.language.printer import latex

NOTATION = {"f": function(), "v": VECTOR}


@pytest.mark.parametrize(
    ("source", "meanings"),
    [
        ("a/bc", [r"\frac a{bc}", r"\frac ab c"]),
        ("1/2c", [r"\frac12c", r"\frac1{2c}"]),
        (r"\log a/b", [r"\log(a/b)", r"\frac{\log a}b"]),
        (r"\log(a)^2", [r"(\log a)^2", r"\log(a^2)"]),
        (r"\sum_iv_i-v_i^2+1", [r"\sum_i(v_i-v_i^2)+1", r"(\sum_iv_i)-v_i^2+1"]),
        (r"\sum v_i/n", [r"\sum_i\frac{v_i}n"]),
        (r"\prod_iv_i\,c", [r"(\prod_iv_i)c", r"\prod_i(v_ic)"]),
        (r"\mathbb E(X+Y)^2", [r"\mathbb E[(X+Y)^2]", r"(\mathbb E[X+Y])^2"]),
        ("X'y", [r"X^\top y", r"X'\cdot y"]),
        ("X^ty", [r"X^\top y", "(X^t)y"]),
        (r"w^{*T}v", [r"(w^*)^\top v"]),
        (r"\mathbf{A^TA}", [r"\mathbf A^\top\mathbf A"]),
        (r"\mid a\mid+\norm{v}+5\%", [r"|a|+\|v\|+\frac5{100}"]),
        (r"\sum_1^nv_i+\sum_{j=1:n}v_j", [r"\sum_{i=1}^nv_i+\sum_{j=1}^nv_j"]),
        (r"\mathbb V\mathrm{ar}(X)+cov(X,Y)", [r"\mathrm{Var}(X)+\mathrm{Cov}(X,Y)"]),
        (r"\frac{\partial^2f(v)}{\partial v\partial v'}", [r"\nabla^2_vf(v)"]),
        (r"\Omega\Omega(a-b)", [r"\Omega\Omega\cdot(a-b)"]),
        ("n(n-1)", [r"n\cdot(n-1)"]),
        (r"f(a)\underbrace{+b}_{\ge0}", ["f(a)+b"]),
        (r"{\mathbb{E}_{}\left[Y{\,|\,}X\right]}{}", [r"\mathbb E[Y\mid X]"]),
        (r"\operatorname*{\mathbb{E}}\exp\{X\}", [r"\mathbb E[e^X]"]),
        (r"\left\langle X\right\rangle_q", [r"\mathbb E_q[X]"]),
        (r"[a,b]^\top", [r"\begin{pmatrix}a&b\end{pmatrix}^\top"]),
        (
            r"\left\{\begin{array}{rl}0,&\text{if $a<0$}\\1&\text{else}\end{array}\right.",
            [r"\begin{cases}0&a<0\\1&\text{otherwise}\end{cases}"],
        ),
    ],
)
def test_each_plausible_reading_likeliest_first(source, meanings):
    assert readings(source, NOTATION) == [parse(meaning, NOTATION) for meaning in meanings]


@pytest.mark.parametrize(
    ("source", "trees"),
    [
        ("g(x)", ["apply(g, x)"]),
        ("g(x+1)", ["apply(g, add(x, 1))", "mul(g, add(x, 1))"]),
        ("c(x+1)", ["mul(c, add(x, 1))", "apply(c, add(x, 1))"]),
        ("c(x+1)-c(x)", ["add(apply(c, add(x, 1)), neg(apply(c, x)))"]),
        (r"\mathrm{Loss}(a)/\mathrm{SS}", [r"div(apply(\operatorname{Loss}, a), \text{SS})"]),
        (r"\hat b^{(t)}-x_{t+1}", [r"add(apply(\widehat b^{(\cdot)}, t), neg(apply(x_\cdot, add(t, 1))))"]),
        (r"\sum_ig_i(x)", [r"sum(tuple(i), and(), apply(g_\cdot, i, x))"]),
        (r"\frac d{dt}g_t(x)", [r"derivative(apply(g_\cdot, t, x), t, 1)"]),
        (r"\frac{\partial}{\partial s^2}s", ["div(derivative(s, s, 1), mul(2, s))"]),
        (r"\|x\|_n", [r"apply(\|\cdot\|_n, x)"]),
        ("SSE/n", [r"div(\text{SSE}, n)", "div(mul(S, S, E), n)"]),
        ("x^+", ["x^+", "pos(x)"]),
        (r"b^{OLS}", ["b^{OLS}"]),
    ],
)
def test_undeclared_names(source, trees):
    assert [repr(tree) for tree in readings(source)] == trees


@pytest.mark.parametrize(
    ("source", "part", "symbols"),
    [
        (r"2\limsup_nx_n+1", r"\limsup_nx_n", {"n", "x_n"}),
        (r"a+(x\oplus y)b", r"(x\oplus y)", {"x", "y"}),
        (r"1+(Pw)(s,a)", "(Pw)(s,a)", {"P", "w", "s", "a"}),
        (r"1+\widetilde O(n)", r"\widetilde O(n)", {r"\widetilde O", "n"}),
        (r"1+[v_1\cdots v_n]", r"[v_1\cdots v_n]", {"v", "n"}),
    ],
)
def test_a_factor_that_cannot_be_interpreted_is_opaque(source, part, symbols):
    tree = readings(source, NOTATION)[0]
    (opaque,) = (each for each in tree.walk() if each.op == "opaque")
    assert (source[slice(*opaque.span)], opaque.free) == (part, symbols)
    assert readings(latex(tree), NOTATION)[0] == tree


def test_an_opaque_term_shows_the_index_that_it_depends_on():
    (total,) = readings(r"\sum_i(x_i\oplus y)")
    assert total.args[2].free == {"x", "i", "y"}


@pytest.mark.parametrize("source", ["f(x", r"a+x\|^2", r"\|x+y", "|x+y", r"a\rangle", "(a+b]"])
def test_ill_formed(source):
    with pytest.raises(IllFormed):
        readings(source)


@pytest.mark.parametrize("source", [r"a\oplus b", "]0,1[", r"\left(a\right.", r"a\text{ solves }b", "a$}"])
def test_what_is_only_beyond_us_is_not_called_ill_formed(source):
    with pytest.raises(ReadError) as caught:
        readings(source)
    assert not isinstance(caught.value, IllFormed)
