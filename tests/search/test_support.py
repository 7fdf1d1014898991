"""Support has to be earned: by following growth, solving for equality, and computing most instances."""

import pytest
from flint import fmpq

from checks.language.notation import function
from checks.language.parser import parse
from checks.language.standalone import read_statement
from checks.language.statement import Statement
from checks.search.automatic import automatic_models
from checks.search.blind_spots import depends_on_tail
from checks.search.evidence import Tally
from checks.search.examiner import Examiner, Found
from checks.search.model import Model
from checks.search.search import search
from checks.search.spaces import Integer, Ratio, Real
from checks.values.functions import sqrt
from checks.values.numbers import Unknown, between
from theorems import Piecewise


def searched(text, *given):
    statement = read_statement(text, given)
    return search(statement, automatic_models(statement), effort="quick")


def over(formula, *models, effort="quick"):
    return search(Statement(parse(formula, {})), models, effort=effort)


@pytest.mark.parametrize(
    ("false", "true", "given"),
    [
        (r"\log x\le100", r"\log x\le100x", ["x>0"]),
        (r"\log\log x\le100", r"\arctan x\le100", ["x>1"]),
        (r"\log x\ge-1000", r"x\log x\ge-1000", ["x>0"]),
        (r"\sum_{k=1}^n1/k\le100", r"\sum_{k=1}^n1/k^2\le100", [r"n\in\mathbb N"]),
        (r"x\mathbf 1\{x\ne37.3\}=x", r"x\mathbf 1\{x\ne-37.3\}=x", ["x>0"]),
        (r"a^2+b^2\ne c^2", r"a^2+b^2+c^2\ne ab", [r"a,b,c\in\mathbb N", r"a,b,c\ge1"]),
        (r"|\sin n|\ge10^{-4}", r"|\sin n|\le1", [r"n\in\mathbb N", r"n\ge1"]),
        (r"\lceil\log_2n\rceil>\log_2n", r"\lceil\log_2n\rceil\ge\log_2n", [r"n\in\mathbb N", r"n\ge3"]),
        (r"10^6(x-7.31)^2+10^6(y+2.17)^2>0", r"10^6(x-7.31)^2+10^6(y+2.17)^2\ge0", []),
        (r"\sum_{k=0}^{100}x^k/k!=e^x", r"\sum_{k=0}^\infty x^k/k!=e^x", ["0<x<1"]),
    ],
)
def test_far_ends_named_numbers_and_last_digits(false, true, given):
    assert searched(false, *given).verdict == "refuted"
    assert searched(true, *given).verdict == "supported"


@pytest.mark.parametrize(
    ("text", "point"),
    [(r"x+2/x>2\sqrt2", "√2"), (r"\log x<x/e", "e"), (r"x^2\ne x+1", "1/2 + √5/2"), (r"|\sin x|<1", "π")],
)
def test_points_of_equality_are_solved_for(text, point):
    assert point in searched(text, "x>0").witness["values"]["x"]


@pytest.mark.parametrize(
    ("text", "given"),
    [(r"x+2/x>2\sqrt2", r"0<x\ne\sqrt2"), (r"\sin x<x", "x>0"), (r"\tanh x<1", "x>0"), (r"(\cos x-x)^2>0", "x>1")],
)
def test_equality_outside_the_hypotheses_does_no_harm(text, given):
    assert searched(text, given).verdict == "supported"


def test_equality_at_a_number_with_no_name_is_suspected():
    evidence = searched(r"(\cos x-x)^2>0")
    assert (evidence.verdict, evidence.suspected, evidence.inconclusive) == ("undecided", True, False)
    assert evidence.tightest["values"]["x"] == "0.739085"


@pytest.mark.parametrize(
    ("text", "given"),
    [(r"\|x\|_1\le13\|x\|_2", r"x\in\mathbb R^n"), (r"\|A\|_F\le4\|A\|_{op}", r"A\in\mathbb R^{n\times n}")],
)
def test_a_constant_that_hides_the_dimension_is_refuted(text, given):
    assert searched(text, given).verdict == "refuted"


SIZES = Model("sizes", {"n": Integer(1, 10, far=640)}, lambda n: {"n": fmpq(n)})


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [(r"\sqrt n\le13", "refuted"), (r"\log n\le13", "undecided"), (r"n/(n+1)\le13", "supported")],
)
def test_a_dimension_is_followed(formula, verdict):
    assert over(formula, SIZES).verdict == verdict


@pytest.mark.parametrize(
    ("false", "true"),
    [
        (r"\log\log n\le20", r"1-1/\log n\le20"),
        (r"(\log n)^2\le10^6", r"2^{\lfloor\log_2n\rfloor}\le3n"),
        (r"\sum_{k=2}^n\frac1{k\log k}\le20", r"\sum_{k=2}^n\frac1{k\log^2k}\le20"),
    ],
)
def test_growth_that_is_too_slow_to_follow_does_not_pass(false, true):
    assert "steadily closer" in searched(false, r"n\in\mathbb N", r"n\ge2").message
    assert searched(true, r"n\in\mathbb N", r"n\ge2").verdict == "supported"


@pytest.mark.parametrize(
    ("kinked", "smooth"),
    [
        (r"\frac{d}{dx}|x|=1", r"\frac{d}{dx}(x|x|)=2x"),
        (r"\frac{d}{dx}\max(x,0)\ge0", r"\frac{d}{dx}\max(x,0)^2\ge0"),
        (r"\frac{d^2}{dx^2}(x|x|)=2", r"\frac{d^2}{dx^2}|x|^3=6x"),
        (r"\frac{d}{dx}\mathbf 1\{x=0\}=0", r"\frac{d}{dx}\mathbf 1\{x=-1\}=0"),
    ],
)
def test_a_kink_has_no_derivative(kinked, smooth):
    assert "undefined" in searched(kinked, r"x\ge0").message
    assert searched(smooth, r"x\ge0").verdict == "supported"


def test_no_constant_bounds_an_iterated_logarithm():
    assert searched(r"\sqrt{\frac{\log\log n}n}\lesssim1/\sqrt n", r"n\ge3").verdict == "undecided"
    assert searched(r"\sqrt{\log\log n}\lesssim\log n", r"n\ge3").verdict == "supported"


@pytest.mark.parametrize(
    ("text", "given", "far"),
    [
        (r"\exists x\ \forall y:f(x)\le f(y)", r"f\text{ is convex}", True),
        (r"\exists x\ \forall y:f(x)\le f(y)", r"f\text{ is 1-strongly convex}", False),
        (r"\exists x>0:f'(x)=0", r"f\text{ is bounded}", True),
        (r"\exists x\in[0,1]:f'(x)=0", "f(0)=f(1)", False),
        (r"\exists x:f(x)=x", r"f\text{ is 1-Lipschitz}", True),
        (r"\exists x:f(x)=x", r"f\text{ is 0.5-Lipschitz}", False),
        (r"\neg\forall x:f'(x)\ne0", r"f\text{ is bounded}", True),
        (r"\inf_xf(x)>0", r"f\text{ is positive}", True),
        (r"\inf_xf(x)\ge0", r"f\text{ is positive}", False),
        (r"\inf_{0\le x\le1}f(x)>0", r"f\text{ is positive}", False),
        (r"\sup_x|f'(x)|<\infty", r"f\text{ is bounded}", True),
        (r"\lim_{x\to\infty}\frac d{dx}f(x)=0", r"f\text{ is bounded}", True),
        (r"\lim_{x\to0}f(x)=f(0)", r"f\text{ is continuous}", False),
    ],
)
def test_what_depends_on_the_tail_of_a_function(text, given, far):
    statement = read_statement(text, [given])
    assert depends_on_tail(statement.conclusion, statement) == "f" * far


@pytest.mark.parametrize(
    ("text", "given"),
    [(r"x^2-61y^2\ne1", r"y\ge1"), (r"|x^2-61y^2-1|\ge1", r"y\ge1"), ("y=0", "x^2-61y^2=1")],
)
def test_a_sample_does_not_rule_out_a_coincidence_of_whole_numbers(text, given):
    """The least solution has x = 1766319049."""
    evidence = searched(text, r"x,y\in\mathbb Z", given)
    assert (evidence.verdict, evidence.inconclusive, "they cross" in evidence.message) == ("undecided", True, True)


@pytest.mark.parametrize(
    ("text", "given"), [(r"2^x\ne1000", r"x\ge0"), (r"x^2+61y^2\ne1", r"y\ge1"), (r"x^2\ge y^2", "x=2y")]
)
def test_whole_numbers_that_do_not_cross_far_out_are_supported(text, given):
    assert searched(text, r"x,y\in\mathbb Z", given).verdict == "supported"


def test_a_constant_is_not_supported_where_no_family_can_be_computed():
    assert "far out" in searched(r"\sum_{k=1}^n|\sin k|/k\lesssim1", r"n\in\mathbb N").message
    assert searched(r"\sum_{k=1}^n1/k^2\lesssim1", r"n\in\mathbb N").verdict == "supported"


def test_a_bounded_set_need_not_hold_its_infimum():
    assert searched(r"\inf S\in S", r"S\subseteq[0,1]").verdict == "refuted"
    assert searched(r"\inf S\in S", r"S\subseteq[0,1]", r"S\text{ is closed}").verdict == "supported"


def test_splines_do_not_speak_for_a_function_far_out():
    given = (r"f\text{ is convex}", r"f\text{ is bounded below}")
    assert "far out" in searched(r"\exists x:\ f(x)=\inf_yf(y)", *given).message
    assert searched(r"f(x)\ge\inf_yf(y)", *given).verdict == "supported"


def test_a_vector_called_n_is_not_its_own_dimension():
    assert searched(r"n^\top x\ge0").verdict == "refuted"


def test_definitions_that_double_are_computed_once_each():
    given = [rf"a_{{{k + 1}}}=\cos a_{{{k}}}\sin a_{{{k}}}" for k in range(1, 26)]
    assert searched(r"a_{26}\ge1", *given).verdict == "refuted"


def test_a_sequence_that_alternates_has_no_limit():
    assert "alternates" in searched(r"\lim_{n\to\infty}x^n=0", r"-1\le x<1").message
    assert searched(r"\lim_{n\to\infty}x^n=0", "-1<x<1").verdict == "supported"


def known_up_to(limit, otherwise):
    def f(x):
        if x <= limit:
            return x
        if otherwise is None:
            raise Unknown("too hard")
        return otherwise

    return Model(f"known up to {limit}", {"x": Real(0, 1)}, lambda x: {"x": x, "f": f})


def judged(formula, *models):
    return search(Statement(parse(formula, {"f": function()})), models, effort="quick")


@pytest.mark.parametrize("otherwise", [None, between(fmpq(0), fmpq(5))])
def test_a_statement_that_is_mostly_not_computed_does_not_pass(otherwise):
    evidence = judged(r"f(x)\le2", known_up_to(0, otherwise))
    assert (evidence.verdict, evidence.inconclusive) == ("undecided", True)
    assert "special cases" in evidence.message
    assert judged(r"f(x)\le2", known_up_to(fmpq(9, 10), otherwise)).verdict == "supported"


def test_a_model_that_computes_it_does_not_excuse_one_that_cannot():
    assert judged(r"f(x)\le2", known_up_to(1, None), known_up_to(0, None)).verdict == "undecided"


def test_finiteness_has_to_be_computed_nearly_always():
    assert judged(r"f(x)<\infty", known_up_to(fmpq(2, 3), None)).verdict == "undecided"


def test_an_example_that_was_only_sampled_does_not_pass():
    assert searched(r"\exists C>0:\forall n\ge1:\ \sum_{k=1}^n1/k\le C").verdict != "supported"


def test_a_brief_search_is_brief_and_supports_nothing_that_it_did_not_test():
    numbers = Model("numbers", {"x": Real()}, dict)
    assert over(r"x^2\ge0", numbers, effort="brief").tried < 15
    impossible = Statement(parse("x>0", {}), (parse("x^2<0", {}),))
    assert search(impossible, [numbers], effort="brief").verdict == "undecided"


def test_any_failure_may_end_a_search():
    statement, numbers = Statement(parse(r"\sqrt x\ge0", {})), Model("numbers", {"x": Real()}, dict)
    short, full = (search(statement, [numbers], any_failure=each) for each in (True, False))
    assert short.undefined and full.undefined and short.tried < full.tried


def test_a_function_taken_outside_its_interval_has_no_value():
    square = Model("a square", {"x": Real(0, 1)}, lambda x: {"x": x, "f": Piecewise.polynomial([0, 0, 1])})
    assert "undefined" in judged(r"f(2x)\ge0", square).message
    assert judged(r"f(2x)\le x", square).verdict == "refuted"


@pytest.mark.parametrize(("integrand", "verdict"), [(r"\frac{\sin(cv)}{v}", "undecided"), ("ce^{-v}", "supported")])
def test_a_link_in_numbers_has_to_be_computed_on_nearly_all_instances(integrand, verdict):
    model = Model(
        "mostly zero", dict.fromkeys("jk", Integer(1, 12)), lambda j, k: {"c": fmpq((j + k) % 4 == 0), "k": fmpq(k)}
    )
    assert over(rf"\int_0^\infty {integrand}\,dv\le1+k", model, effort="normal").verdict == verdict


def test_a_failure_on_the_edge_of_a_hypothesis_is_certified_just_inside():
    def build(share):
        return {"x": sqrt(fmpq(2)) * share, "y": sqrt(fmpq(2)) * between(fmpq(1, 2), fmpq(1))}

    model = Model("shares", {"share": Ratio()}, build)
    statement = Statement(parse("x\\le1", {}), (parse("y\\le x", {}),))
    with pytest.raises(Found) as found:
        Examiner(statement, model, Tally(statement), work=10**6)._step_inside({"share": fmpq(1)})
    assert found.value.witness["parameters"]["share"] == {"rational": "1001/1000"}


def test_a_bound_is_not_tested_where_both_sides_vanish():
    given = r"\|x_{t+1}-x^*\|\le\rho\|x_t-x^*\|\text{ for all }t\ge1", r"0<\rho<1", r"K\ge1"
    assert searched(r"\|x_K-x^*\|\le\rho^K\|x_0-x^*\|", *given).verdict != "supported"
