"""Words for random variables, events and their laws."""

from checks.language.notation import Type, function
from checks.language.vocabulary.word import Word

RANDOM = Type("real", random=True)
EVENT = Type("boolean", random=True)
DENSITY = Type("density")
_DENSITY = "(joint |marginal )?(probability )?(densit(y|ies)( functions?)?|pdfs?)"
_MASS = "(joint |marginal )?(probability )?(mass functions?|pmfs?)"
_DISTRIBUTION = "((cumulative )?distribution functions?|cdfs?)"
_PARAMETER = "( with (parameter|constant) #)?"
_VECTOR = Type("vector", random=True)
DISTRIBUTED = "((ly)? distributed| distribution)?"
_GIVEN = "(given|condition(al|ally|ed) on) #"

WORDS = [
    Word("random( variables?)?|rvs?|estimators?", RANDOM),
    Word("random vectors?", _VECTOR),
    Word("random vectors? in #", _VECTOR, means=r"x\in y"),
    Word("random matri(x|ces)", Type("matrix", random=True)),
    Word("events?", EVENT),
    Word("(mutually |jointly )?independent(ly)?", RANDOM, "independent", joint=True),
    Word("independent of #", RANDOM, "independent", joint=True, parameter=RANDOM),
    Word(f"(conditionally )?independent( of #)? {_GIVEN}", RANDOM, "independent given", joint=True),
    Word(f"(conditionally )?i ?i ?d {_GIVEN}", RANDOM, "iid given", joint=True),
    Word("martingales?", RANDOM, "martingale", joint=True),
    Word("martingale differences?( sequence)?", RANDOM, "martingale differences", joint=True),
    Word("pairwise independent", RANDOM, "pairwise independent", joint=True),
    Word("i ?i ?d|independent (and )?identically distributed", RANDOM, "iid", joint=True),
    Word("(independent|iid) cop(y|ies) of #", RANDOM, "iid", joint=True, parameter=RANDOM),
    Word("identically distributed", RANDOM, "identically distributed", joint=True),
    Word("(pairwise )?uncorrelated", RANDOM, "uncorrelated", joint=True),
    Word("markov chain", RANDOM, "markov chain", joint=True),
    Word("discrete", RANDOM, "discrete"),
    Word("(absolutely )?continuous", RANDOM, "continuous"),
    Word("(pairwise )?disjoint|mutually exclusive", EVENT, "disjoint", joint=True),
    Word("partition( of the sample space)?", EVENT, "partition", joint=True),
    Word("# measurable|measurable with respect to #", RANDOM, "measurable"),
    Word("bounded", RANDOM, "bounded"),
    Word("symmetric", RANDOM, "symmetric"),
    Word("bounded by #", RANDOM, means=r"|x|\le y"),
    Word("integrable", RANDOM, means=r"\mathbb E|x|<\infty"),
    Word("square integrable|finite (variances?|second moments?)", RANDOM, means=r"\mathbb E[x^2]<\infty"),
    *(Word(pattern, RANDOM, means=r"\mathbb E[x]=0") for pattern in ("cent(e?red|ered)", "mean zero|zero mean")),
    Word("(mean|expectation) #", RANDOM, means=r"\mathbb E[x]=y"),
    Word("variance #", RANDOM, means=r"\operatorname{Var}(x)=y"),
    Word("unit variance", RANDOM, means=r"\operatorname{Var}(x)=1"),
    Word("standard (normal|gaussian)s?", RANDOM, means=r"x\sim\mathcal N(0,1)"),
    Word("(normal|gaussian) with mean # and variance #", RANDOM, means=r"x\sim\mathcal N(y,z)"),
    Word(f"(normal|gaussian){DISTRIBUTED}", RANDOM, "law normal"),
    Word(f"jointly (normal|gaussian){DISTRIBUTED}", RANDOM, "law normal", joint=True),
    *(Word(f"{name}{DISTRIBUTED}", RANDOM, f"law {name}") for name in ("exponential", "poisson", "bernoulli")),
    Word(f"exponential{DISTRIBUTED} with (rate|parameter) #", RANDOM, means=r"x\sim\mathrm{Exp}(y)"),
    Word(f"poisson{DISTRIBUTED} with (mean|rate|parameter) #", RANDOM, means=r"x\sim\mathrm{Poisson}(y)"),
    Word(f"bernoulli{DISTRIBUTED} with (mean|parameter) #", RANDOM, means=r"x\sim\mathrm{Bern}(y)"),
    Word(f"uniform{DISTRIBUTED} (on|over|in) #", RANDOM, "law uniform"),
    Word("covariance( matrix)? #", _VECTOR, means=r"\operatorname{Var}(x)=y"),
    Word("isotropic", _VECTOR, means=r"\mathbb E[xx^\top]=I"),
    Word("unbiased (estimator )?(of|for) #", RANDOM, means=r"\mathbb E[x]=y"),
    Word("median of #", None, means=r"\mathbb P(y\le x)\ge1/2\land\mathbb P(y\ge x)\ge1/2"),
    *(Word(f"in {mode}", None, f"in {mode}", joint=True) for mode in ("probability", "distribution")),
    Word("(probability )?(distributions?|measures?)", DENSITY),
    Word("rademacher", RANDOM, means=r"x\sim\mathrm{Rademacher}"),
    Word(f"(# )?sub ?gaussian{_PARAMETER}", RANDOM, "sub-gaussian", positive=True),
    Word(f"(# )?sub ?exponential{_PARAMETER}", RANDOM, "sub-exponential", positive=True),
    Word("sub ?exponential with parameters #", RANDOM, "sub-exponential"),
    Word("(takes?|taking|with) values in #", RANDOM, means=r"x\in y"),
    Word(f"ha(s|ve) a {_DENSITY}", RANDOM, "continuous"),
    Word(f"(ha(s|ve) a )?{_DENSITY} #", RANDOM, "with density", parameter=DENSITY),
    Word(f"{_MASS} #", RANDOM, "with mass function", parameter=DENSITY),
    Word(f"{_DISTRIBUTION} #", RANDOM, "with distribution function", parameter=function()),
    Word("variance (proxy|factor) #", RANDOM, "variance proxy", positive=True),
    Word(_DENSITY, DENSITY, "density"),
    Word(f"{_DENSITY} of #", DENSITY, "density of", parameter=RANDOM),
    Word(_MASS, DENSITY, "mass function"),
    Word(f"{_MASS} of #", DENSITY, "mass function of", parameter=RANDOM),
    Word(f"{_DISTRIBUTION} of #", function(), "distribution function of", parameter=RANDOM),
    Word("(moment generating function|mgf) of #", function(), "moment generating function of", parameter=RANDOM),
    Word("((probability )?generating function|pgf) of #", function(), "generating function of", parameter=RANDOM),
    Word("characteristic function of #", function(), "characteristic function of", parameter=RANDOM),
]
