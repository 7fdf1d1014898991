import pytest

from checks.language.mutations import constants, corrections, slips, written
from checks.language.notation import BOOLEAN, DENSITY, VECTOR, Type, function
from checks.language.parser import parse, readings

RANDOM = Type("real", random=True)
NOTATION = {"X": RANDOM, "Y": RANDOM, "A": BOOLEAN, "B": BOOLEAN, "p": DENSITY, "q": DENSITY}
NOTATION |= {"f": function(), "v": VECTOR}


def changed(source, mutations):
    tree = parse(source, NOTATION)
    return {parse(written(source, tree, mutation, NOTATION), NOTATION) for mutation in mutations(tree)}


@pytest.mark.parametrize(
    ("source", "slip"),
    [
        (r"\mathbb P(A\mid B)\le1", r"\mathbb P(B\mid A)\le1"),
        (r"\mathbb P(A\cap B)\le1", r"\mathbb P(A\cup B)\le1"),
        (r"\mathbb P(A^c)\le1", r"\mathbb P(A)\le1"),
        (r"\mathbb E[X^2\mid Y]\ge0", r"\mathbb E[X^2]\ge0"),
        (r"\mathbb E[X^2\mid Y]\ge0", r"\mathbb E[X^4\mid Y]\ge0"),
        (r"\mathrm{KL}(p\|q)=a", r"\mathrm{KL}(q\|p)=a"),
        ("p(x|y)=a", "p(y|x)=a"),
        (r"\mathcal N(x;0,2s)=a", r"\mathcal N(x;0,s)=a"),
        (r"a=\arg\min_xf(x)", r"a=\arg\max_xf(x)"),
        (r"a\lesssim n^2", r"a\lesssim n"),
        (r"a\lesssim e^{-2n}", r"a\lesssim e^{-4n}"),
        (r"f(v-\nabla f(v))<a", r"f(v+\nabla f(v))<a"),
    ],
)
def test_slips(source, slip):
    assert parse(slip, NOTATION) in changed(source, slips)


def test_a_correction_shifts_an_index():
    assert parse("v_{(k+1)}=a", NOTATION) in changed("v_{(k)}=a", lambda tree: corrections(tree, frozenset()))


@pytest.mark.parametrize("source", [r"a\lesssim2n", "a=b+O(3n)", r"\mathbb E_{2\theta}[X]=a"])
def test_a_number_that_scales_nothing_is_no_constant(source):
    assert not list(constants(parse(source, NOTATION)))


def test_an_opaque_term_is_left_alone():
    (tree,) = readings(r"a=\limsup_n x")
    assert all(mutation.path[:1] != (1,) or len(mutation.path) == 1 for mutation in corrections(tree, frozenset("b")))
