import pytest

from checks.documents.model import Formula, Place
from checks.reading.clauses import clauses


def cut(latex):
    items = clauses(Formula(latex, latex, Place("notes.md", 1, 1)))
    chains = [each for each in items if not isinstance(each, str)]
    return [
        (each.text(), each.signs) if each.listed else ([each.side(k) for k in range(len(each.spans))], each.signs)
        for each in chains
    ]


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"a=b\le c", [(["a", "b", "c"], ("eq", "le"))]),
        (r"P(X=1)=\sum_{i=1}^n p_i.", [(["P(X=1)", r"\sum_{i=1}^n p_i"], ("eq",))]),
        (r"u:=v,\quad w>0", [(["u", "v"], ("define",)), (["w", "0"], ("gt",))]),
        (r"u=v \hspace{3em} w>0", [(["u", "v"], ("eq",)), (["w", "0"], ("gt",))]),
        (r"x,y>0", [("x,y>0", ("gt",))]),
        (r"y=1,\ i=1,\ldots,n", [(["y", "1"], ("eq",)), (r"i=1,\ldots,n", ("eq",))]),
        (r"y=x^2 \quad\text{where } x<0", [(["y", "x^2"], ("eq",)), (["x", "0"], ("lt",))]),
        (r"a=0\implies b=0", [(["a", "0"], ("eq",)), (["b", "0"], ("eq",))]),
        (r"g'(t)\overset{!}{=}0", [(["g'(t)", "0"], ("demand",))]),
        (r"\text{bias}=m-\theta", [([r"\text{bias}", r"m-\theta"], ("eq",))]),
        (r"S{\mathbf{1}}=v", [([r"S{\mathbf{1}}", "v"], ("eq",))]),
        (r"\frac{a}{a-1} \quad a>1", [([r"\frac{a}{a-1}"], ()), (["a", "1"], ("gt",))]),
        (r"z=2 \text{ if $t>1$ holds}", [(["z", "2"], ("eq",)), (["t", "1"], ("gt",))]),
    ],
)
def test_a_formula_is_cut_into_its_chains(latex, expected):
    assert cut(latex) == expected
