"""A mean is finite only for a reason."""

from proof.statements import proof_of, twins, unproved

CASES = [
    (r"\mathbb E|XY|<\infty", r"\mathbb E[X^2]<\infty; \mathbb E[Y^2]<\infty", "Y^2", "|Y|"),
    (r"\mathbb E|XY|<\infty", r"\mathbb E|X|<\infty; |Y|\le1", r"|Y|\le1", r"Y\le1"),
    (r"\mathbb E|X|<\infty", r"\operatorname{Var}(X)=1", r"=1", r"\ge1"),
    (r"\mathbb E|X|<\infty", r"\mathbb E[aX]=1; a>0", "=1; a>0", r"=0; a\ge0"),
    (r"\mathbb E[X]<\infty", r"X\sim\mathrm{Exp}(a); a>0", "a>0", r"a\sim\mathrm{Unif}(0,1)"),
]
FALSE = [
    r"\mathbb E[X^2]<\infty;X\sim\mathcal N(0,Y^2);Y\sim\mathrm{Cauchy}(0,1)",
    r"\mathbb E[X]<\infty;X\sim\mathrm{Pareto}(1,a);\mathbb E[X]\ge1",
    r"\mathbb E[X]<\infty;X\ge0",
    r"\mathbb E|X|<\infty;\mathbb E[(X-Y)^2]=0",
    r"\mathbb E|X|<\infty;\mathbb E[XY]=0;X\perp Y",
    r"\mathbb E|X|<\infty;\mathbb E|XY|<\infty;Y\sim\mathcal N(0,1)",
    r"\mathbb E|XY|<\infty;\mathbb E|X|<\infty;Y\sim\mathcal N(0,1)",
    r"\mathbb E[\sum_{k=1}^N2^kX^2]<\infty;X\sim\mathcal N(0,1);N\sim\mathrm{Geom}(1/4)",
    r"\mathbb E[X/\sqrt{V/k}]=0;X\sim\mathcal N(0,1);V\sim\chi^2_k;X\perp V",
    r"\sum_{k=1}^\infty k^{-s}<\infty;s>0;\sum_{k=1}^\infty k^{-s}\le\infty",
    r"\sum_{k=1}^\infty k^{-s}<\infty;s>0;\sum_{k=1}^\infty k^{-s}\ge1",
]

test_proved_but_not_its_false_twin = twins(CASES)
test_rules_keep_to_their_conditions = unproved(FALSE)


def test_a_mean_that_is_taken_as_finite_is_shown():
    assert proof_of(r"\mathbb E[X]^2\le\mathbb E[X^2]").assuming == (r"\mathbb E[X^2]<\infty",)
    assert proof_of(r"\mathbb E[X]^2\le\mathbb E[X^2];\mathbb E[X^4]<\infty").assuming == ()
