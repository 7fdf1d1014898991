"""Statements about arbitrary variables and laws, each with a false twin: # stands for the true or the false part."""

import pytest

from checks import claim
from checks.errors import ReadError
from checks.language.standalone import read_statement
from checks.search.automatic import automatic_models
from checks.search.engine import instances
from checks.search.search import certify, search
from checks.search.trial import try_point
from checks.search.witness import load_point

IID = r"X_1,\ldots,X_n\text{ are i.i.d.}"
NORMALS = r"X,Y\sim\mathcal N(0,1)"
MARTINGALE = r"\mathbb E[X_i\mid\mathcal F_{i-1}]=0"
TWINS = {
    "moments": (r"\mathbb E[X]^2#\mathbb E[X^2]", r"\le", r"\ge", []),
    "a stated variance": (
        r"\mathbb E[X^2]=#",
        r"\sigma^2+\mu^2",
        r"\sigma^2",
        [r"\mathbb EX=\mu", r"\Var(X)=\sigma^2"],
    ),
    "a range": (r"\Var(X)\le(b-a)^2/#", "4", "5", [r"a\le X\le b"]),
    "copies": (r"\Var(\bar X)=\Var(X_1)/#", "n", "n^2", [IID]),
    "uncorrelated": (r"\mathbb E[X^#Y]=\mathbb E[X^#]\mathbb E[Y]", "1", "2", [r"X,Y\text{ are uncorrelated}"]),
    "pairs": (r"\mathbb E[XY#]=0", "", "Z", [r"X,Y,Z\text{ are pairwise independent}", r"\mathbb EX=0"]),
    "isotropy": (r"\mathbb E\|X\|^2=#", "n", "1", [r"X\in\mathbb R^n", r"\mathbb E[XX^\top]=I"]),
    "events": (r"\mathbb P(A)#\mathbb P(B)", r"\le", "=", [r"A\subset B"]),
    "the tower rule": (r"\mathbb E[\mathbb E[X\mid Y]^#]=\mathbb E[X^#]", "1", "2", []),
    "sigma-algebras": (
        r"\mathbb E[\mathbb E[X\mid\mathcal F]\mid\mathcal G]=\mathbb E[X\mid\mathcal #]",
        "G",
        "F",
        [r"\mathcal G\subset\mathcal F"],
    ),
    "martingales": (r"\mathbb E[X_1X_2^#]=0", "1", "2", [MARTINGALE, "n=2"]),
    "sub-Gaussian": (r"\Var(X)\le#\sigma^2", "", "0.9", [r"X\text{ is }\sigma\text{-sub-Gaussian}"]),
    "a generating function": (r"\Var(X)\le#s", "2", "", [r"\mathbb Ee^{\lambda X}\le e^{s\lambda^2}"]),
    "a limit law": (r"\sqrt n\bar X\xrightarrow{d}\mathcal N(0,#\Var(X_1))", "", "2", [IID, r"\mathbb EX_1=0"]),
    "order statistics": (r"\mathbb EX_{(2)}=#", "1/2", "2/3", [r"X_i\overset{iid}\sim\mathrm{Unif}(0,1)", "n=3"]),
    "a mixture": (r"\mathbb EX=#\mu", "w", "", [r"X\sim w\mathcal N(\mu,1)+(1-w)\mathcal N(0,1)"]),
    "a posterior": (
        r"\mathbb E[\theta\mid X]=X/#",
        "2",
        "3",
        [r"\theta\sim\mathcal N(0,1)", r"X\mid\theta\sim\mathcal N(\theta,1)"],
    ),
    "a law by cases": (
        r"\mathbb EX=#",
        "1/2",
        "0",
        [r"Z\sim\mathrm{Bern}(1/2)", r"X\mid Z=0\sim\mathcal N(0,1)", r"X\mid Z=1\sim\mathcal N(1,1)"],
    ),
    "copies given a parameter": (
        r"\mathbb E[X_1X_2]=#",
        "1",
        "2",
        [r"\theta\sim\mathcal N(0,1)", r"X_i\mid\theta\overset{iid}\sim\mathcal N(\theta,1)", "n=2"],
    ),
    "differential entropy": (r"h(2X)=h(X)#\log2", "+", "-", [r"X\text{ is continuous}"]),
    "a partial mean": (r"\Var_Y(\mathbb E_X[X+Y])=#", "1", "0", [NORMALS, r"X\perp Y"]),
    "an atom": (r"\mathbb P(XY=0)=#", "e^{-1}", "0", [r"X\sim\mathcal N(0,1)", r"Y\sim\mathrm{Poi}(1)", r"X\perp Y"]),
    "marginals only": (r"\mathbb E[X#Y]=0", "+", "", [NORMALS]),
    "no covariance": (r"\mathbb E[X^#Y^#]=(#-1)", "1", "2", [NORMALS, r"\Cov(X,Y)=0"]),
    "no mark over the sign": (r"\Var(\sum_iX_i)\le n^#", "2", "1", [r"X_1,\ldots,X_n\sim\mathcal N(0,1)"]),
    "signs in pairs": (r"\mathbb E[XY#]=0", "", "Z", [r"X,Y,Z\sim\mathrm{Rad}", r"X\perp Y", r"Y\perp Z"]),
    "Bayes": (r"p(\theta\mid y)=p(y\mid\theta)p(\theta)/p(#)", "y", r"\theta", []),
    "a marginal": (r"p(y)=\int p(y\mid\theta)#\,d\theta", r"p(\theta)", "", []),
    "a named density": (r"\int x\,\mathrm{Gam}(x;a,b)\,dx=#", "a/b", "ab", []),
    "a scaled density": (r"f_Y(y)=#f_X(y/2)", r"\frac12", "2", ["Y=2X"]),
    "a written density": (r"\mathbb EX=#", "2/3", "1/2", [r"X\text{ has density }f", "f(x)=2x", "0<x<1"]),
    "a variable in its own mass": (r"H(X)=#\mathbb E[\log p(X)]", "-", "", [r"p\text{ is the mass function of }X"]),
    "Pinsker": (r"\mathrm{TV}(P,Q)^2\le\mathrm{KL}(P\|Q)/#", "2", "3", []),
    "normal laws": (r"\mathrm{KL}(\mathcal N(a,1)\|\mathcal N(0,1))=a^2/#", "2", "4", []),
    "a Markov chain": (r"I(X;Z)#I(X;Y)", r"\le", r"\ge", [r"X,Y,Z\text{ form a Markov chain}"]),
    "a step of a random recursion": (
        r"\mathbb E[(x_{t+1}-c)^2\mid\mathcal F_t]#(x_t-c)^2+\eta^2\mathbb E[g_t^2\mid\mathcal F_t]",
        r"+2\eta(x_t-c)^2=",
        "=",
        [r"x_t=x_{t-1}-\eta g_{t-1}", r"\mathbb E[g_t\mid x_t]=x_t-c"],
    ),
    "fresh noise": (
        r"\mathbb Ex_{t+1}^2=\mathbb Ex_t^2+#",
        "1",
        "2",
        [r"x_{t+1}=x_t+\xi_t", r"\xi_t\text{ are i.i.d.}", r"\mathbb E\xi_t=0", r"\mathbb E\xi_t^2=1"],
    ),
    "a bound that is a square": (r"\mathbb E\|g\|\le#G", "", "0.9", [r"\mathbb E\|g\|^2\le G^2", "G>0"]),
    "a random subscript": (r"\mathbb E[a_J]=#\sum_{j=1}^na_j", r"\frac1n", "", [r"J\sim\mathrm{Unif}\{1,\dots,n\}"]),
    "a characteristic function": (r"\mathbb Ee^{itX}=1/(1#it)", "-", "+", [r"X\sim\mathrm{Exp}(1)"]),
    "its slope": (r"\phi'(0)=#\mathbb EX", "i", "", [r"\phi\text{ is the characteristic function of }X"]),
    "a score": (r"\nabla_x\log p(x\mid y)=\nabla_x\log p(y\mid x)#\nabla_x\log p(x)", "+", "-", []),
    "Fisher's information": (
        r"\Var(\partial_\theta\log p(X;\theta))=#\mathbb E[\frac{\partial^2}{\partial\theta^2}\log p(X;\theta)]",
        "-",
        "",
        [r"X\sim p(\cdot;\theta)"],
    ),
    "the entropy of a list": (r"H(X_1,\dots,X_n)#\sum_{i=1}^nH(X_i)", r"\le", "=", []),
    "a list of vectors": (r"\mathbb E\|X_1\|^2=#", "d", "1", [IID, r"X_i\in\mathbb R^d", r"\mathbb E[X_iX_i^\top]=I"]),
    "independence in words": (
        r"\mathbb E[XY]=#",
        "1",
        "0",
        [r"X,Y\mid Z\sim\mathcal N(Z,1)", r"Z\sim\mathcal N(0,1)", r"X,Y\text{ are independent given }Z"],
    ),
    "a martingale": (r"\mathbb EM_n^2#\mathbb EM_1^2", r"\ge", "=", [r"M_1,\dots,M_n\text{ is a martingale}"]),
    "an order in probability": (r"\bar X=\mathbb EX_1+O_p(n^{-#})", "1/2", "1", [IID]),
    "a heavy tail": (r"\lim_{t\to\infty}#\mathbb P(X>t)=0", "", "t", [r"X\ge0"]),
    "independent events": (
        r"\mathbb P(A#B)=\mathbb P(A)\mathbb P(B)",
        r"\cap",
        r"\cup",
        [r"A,B\text{ are independent}"],
    ),
    "a law in words": (r"\mathbb EX^4=#(\mathbb EX^2)^2", "3", "2", [r"X\text{ is centred and Gaussian}"]),
    "jointly normal": (r"\Var(X+Y)\le#(\Var X+\Var Y)", "2", "", [r"X,Y\text{ are jointly Gaussian}"]),
    "a median": (r"\mathbb E|X-m|#\mathbb E|X|", r"\le", r"\ge", [r"m\text{ is a median of }X"]),
    "a distribution function": (r"\mathbb P(X_{(n)}\le x)=F(x)^#", "n", "1", [r"X_1,\dots,X_n\overset{iid}\sim F"]),
    "measures": (r"|P(A)-Q(A)|\le#\mathrm{TV}(P,Q)", "", r"\frac12", []),
    "a product": (r"\mathrm{KL}(P^{\otimes n}\|Q^{\otimes n})=#\mathrm{KL}(P\|Q)", "n", "", []),
    "marginals": (r"I(X;Y)=#\mathrm{KL}(P_{XY}\|P_X\otimes P_Y)", "", "2", []),
    "a product of densities": (r"I(X;Y)=#D(p(x,y)\|p(x)p(y))", "", "2", []),
    "a proportion": (r"p(\theta\mid x)\propto p(x\mid\theta)#", r"p(\theta)", "", []),
    "the largest of many": (r"\mathbb EX_{(n)}\le\sqrt{#n}", "", r"\log", [IID, r"\mathbb EX_1^2=1", r"n\ge9"]),
    "a space of variables": (r"\|X\|_{L^1}#\|X\|_{L^2}", r"\le", r"\ge", [r"X\in L^2"]),
    "a norm of a long sample": (r"\mathbb E\|g\|_1\le#n", "", r"40\sqrt", [r"g\sim\mathcal N(0,I_n)"]),
    "a sample space": (r"H(X)\le#\log|\mathcal X|", "", r"\frac12", [r"X\in\mathcal X"]),
}


def searched(claim, given, effort="normal"):
    """The special models come first, which spares the time of a fruitless search in the usual one."""
    statement = read_statement(claim, given)
    models = sorted(automatic_models(statement), key=lambda model: "pend" not in model.name)
    return statement, models, search(statement, models, effort=effort)


def outcomes(claim, given):
    """Whether it holds, on a few instances of each model."""
    statement = read_statement(claim, given)
    trials = [try_point(statement, model, p) for model in automatic_models(statement) for p in instances(model, 10)]
    return {link.holds for trial in trials for link in trial.links}


@pytest.mark.parametrize("name", TWINS)
def test_a_true_statement_holds(name):
    claim, true, _, given = TWINS[name]
    assert outcomes(claim.replace("#", f" {true} "), given) - {None} == {True}


@pytest.mark.parametrize("name", TWINS)
def test_its_twin_is_refuted_by_a_witness_that_replays(name):
    claim, _, false, given = TWINS[name]
    statement, models, evidence = searched(claim.replace("#", f" {false} "), given)
    (model,) = (each for each in models if each.name == evidence.witness["model"])
    assert certify(statement, model, load_point(model, evidence.witness))


def test_a_random_recursion_is_followed_for_one_step_only():
    with pytest.raises(ReadError, match="one step"):
        read_statement(r"\mathbb Ex_t^2\le x_0^2+t", [r"x_{t+1}=x_t+g_t", r"\mathbb E[g_t\mid x_t]=0"])


def test_a_witness_shows_the_table_and_no_single_value():
    values = searched(r"\mathbb E[X^2]=\mathbb E[X]^2", [])[2].witness["values"]
    assert list(values) == ["law of X"]
    assert values["law of X"].count("with chance 1/2") == 2


def test_what_needs_independence_says_what_to_add():
    witness = searched(r"\mathbb E[XY]=0", [NORMALS])[2].witness
    assert r"\text{ are independent}" in "".join(witness["values"].values())
    mixed = searched(r"\mathbb E[XY]=0", [r"X\sim\mathcal N(0,1)", r"Y\text{ is bounded}"], "quick")[2]
    assert (mixed.verdict, r"\text{ are independent}" in mixed.message) == ("undecided", True)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("H(X)=1", [r"X\sim\mathrm{Bern}(1/2)"]),
        (r"\mathrm{TV}(P,Q)\le\operatorname{Hel}(P,Q)", []),
        (r"X\ge0\iff\mathbb E|X|=\mathbb EX", []),
        (r"\int p(x)\frac{d}{dx}\log p(x)\,dx=1", [r"p\text{ is a density}"]),
    ],
)
def test_no_refutation_rests_on_a_convention_or_on_a_jump(claim, given):
    assert False not in outcomes(claim, given)


def test_a_sum_inside_a_sum_over_a_long_sample_keeps_its_own_index():
    claim = r"\mathbb E\sum_{i=1}^n(X_i-\bar X)^2=(n-1)\Var(X_1)"
    assert False not in outcomes(claim, [IID, r"n\ge9"])


def test_a_dummy_in_a_hypothesis_on_a_law_stands_for_every_value():
    given = [r"F_X(t)\ge F_Y(t)"]
    assert [each.op for each in read_statement(r"\mathbb EX\le\mathbb EY", given).hypotheses] == ["forall"]
    assert [each.op for each in read_statement(r"\mathbb P(X>t)\le\mathbb P(Y>t)", given).hypotheses] == ["ge"]


def test_independence_given_another_variable_is_not_taken_for_independence():
    normals = r"X,Y,Z\sim\mathcal N(0,1)"  # X = Y = Z meets the first hypothesis
    assert searched(r"\mathbb E[XY]=0", [normals, r"X\perp Y\mid Z"], "quick")[2].verdict != "supported"
    assert searched(r"\mathbb E[XY]=0", [normals, r"X\perp Y"], "quick")[2].verdict == "supported"


def test_a_sum_of_two_variables_can_tell_all_their_pairs_apart():
    given = [r"X,Y\text{ are discrete}", r"X,Y\text{ are independent}"]
    assert claim(r"H(X+Y)\le\max(H(X),H(Y))+\log2", given, jobs=1).verdict == "refuted"
    assert claim(r"H(X+Y)\le H(X)+H(Y)", given, jobs=1).verdict in ("supported", "proved")


@pytest.mark.parametrize(("factor", "verdicts"), [("1.9", ["refuted"]), ("2", ["supported", "proved"])])
def test_the_constant_of_a_normal_maximum_is_sharp(factor, verdicts):
    given = [r"X_1,\ldots,X_n\text{ are i.i.d.}", r"X_i\sim\mathcal N(0,1)"]
    assert claim(rf"\mathbb E\max_{{i\le n}}X_i\le\sqrt{{{factor}\log n}}", given, jobs=1).verdict in verdicts
