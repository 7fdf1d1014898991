"""Means and probabilities under named laws."""

from proof.statements import COUNT, GAUSSIAN, NORMAL, twins, unproved

SAMPLE = r"X_1,\ldots,X_n\text{ are i.i.d.}"

CASES = [
    (r"\operatorname{Var}(\bar X)=v/n", SAMPLE + r"; \operatorname{Var}(X_i)=v", "i.i.d.", "identically distributed"),
    (r"\mathbb E[\bar X]=\mu", SAMPLE + r"; \mathbb E[X_1]=\mu", "i.i.d.", "independent"),
    (r"\mathbb E\sum_{i=1}^n(X_i-\bar X)^2=(n-1)v", SAMPLE + r"; \operatorname{Var}(X_1)=v", "(n-1)", " n"),
    (
        r"\operatorname{Var}(\frac1n\sum_{i=1}^nX_i)=\sigma^2/n",
        r"X_i\overset{iid}\sim\mathcal N(\mu,\sigma^2)",
        "2/n",
        "2/n^2",
    ),
    (
        r"\mathbb E[\sum_{i=1}^nX_i^2-(\sum_{i=1}^nX_i)^2/n]=(n-1)a",
        r"X_i\overset{iid}\sim\operatorname{Poisson}(a); a>0",
        "-1)",
        ")",
    ),
    (r"\mathbb E[X_1^3]=p", r"X_i\sim\operatorname{Bernoulli}(p); 0<p<1", "=p", "=p^3"),
    (r"\operatorname{Var}(X-Y)=\sigma^2+1/4", NORMAL + r"; Y\sim\operatorname{Exp}(2); X\perp Y", "+1", "-1"),
    (r"\mathbb E[e^{X+Y}]=e^{\mu+\sigma^2/2+1}", NORMAL + r"; Y\sim\mathcal N(0,2); X\perp Y", "+1", "+2"),
    (r"\mathbb E[(X-\mu)^4]=3\sigma^4", NORMAL, "=3", "="),
    (r"\mathbb E|X-\mu|=\sigma\sqrt{2/\pi}", NORMAL, "2/", "1/"),
    (r"\mathbb E[e^{tX}]=e^{t\mu+t^2\sigma^2/2}", NORMAL, "/2", ""),
    (r"\mathbb P(X\le t)=\Phi((t-\mu)/\sigma)", NORMAL, r"X\le", r"X\ge"),
    (r"\mathbb P(X>2)\le\mathbb P(X>1)", NORMAL, ">2", ">0"),
    (r"\mathbb P(|X|\ge t)\le\mathbb E[X^2]/t^2", NORMAL + "; t>0", "/t^2", "/t^3"),
    (r"\mathbb E[e^{tX^2}]=1/\sqrt{1-2t}", r"X\sim\mathcal N(0,1); t<1/2", "t<1/2", "t<1"),
    (r"\operatorname{Var}(X)=2k", r"X\sim\chi^2_k; k\in\mathbb N; k\ge1", "2k", "k"),
    (r"\operatorname{Var}(X)=np(1-p)", COUNT + r"; X\sim\operatorname{Bin}(n,p); 0<p<1", "(1-p)", ""),
    (r"\mathbb E[X^2]=a+a^2", r"X\sim\operatorname{Poisson}(a); a>0", "a+", ""),
    (r"\mathbb P(X>t)=e^{-at}", r"X\sim\operatorname{Exp}(a); a>0; t\ge0", r"t\ge0", r"t\ge-1"),
    (r"\operatorname{Var}(X)=(b-a)^2/12", r"X\sim\operatorname{Unif}(a,b); a<b", "12", "6"),
    (r"\operatorname{Var}(X)=a/b^2", r"X\sim\operatorname{Gamma}(a,b); a>0; b>0", "b^2", "b"),
    (r"\mathbb E[X]=a/(a+b)", r"X\sim\operatorname{Beta}(a,b); a>0; b>0", "=a", "=b"),
    (r"\mathbb E[X]\le\mathbb E[X]+1", r"X\sim\mathcal N(0,1)", r"\mathcal N", r"\operatorname{Cauchy}"),
    (r"\mathbb E[e^{t^\top X}]=e^{t^\top\mu+t^\top St/2}", GAUSSIAN, "/2", ""),
    (r"\mathbb E\|X\|^2=\|\mu\|^2+\operatorname{tr}(S)", GAUSSIAN, r"\|\mu\|^2+", ""),
    (r"\operatorname{Var}(t^\top X)=t^\top St", GAUSSIAN, "St", "S^2t"),
    (r"\operatorname{Cov}(X_1,X_n)=S_{1n}", GAUSSIAN, "S_{1n}", "S_{11}"),
    (r"\mathbb E[X]=2a/(a-1)", r"X\sim\operatorname{Pareto}(2,a); a>1", "a>1", r"a\ne1"),
    (r"\operatorname{Var}(X)=k/(k-2)", r"X\sim t_k; k>2", "k>2", "k>0; k<2"),
    (r"\operatorname{Var}(X)=(1-p)/p^2", r"X\sim\operatorname{Geom}(p); 0<p<1", "p^2", "p"),
    (r"\mathbb P(X\le0)=1/2", r"X\sim\operatorname{Cauchy}(0,1)", "(0,", "(1,"),
]
FALSE = [
    r"\mathbb P(X>0)=1;X\sim\chi^2_k;k\in\mathbb N;k\ge0",
]

test_proved_but_not_its_false_twin = twins(CASES)
test_rules_keep_to_their_conditions = unproved(FALSE)
