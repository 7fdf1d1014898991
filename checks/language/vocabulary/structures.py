"""Words that only the exact search can follow. The screen of a document has no instances for them."""

from dataclasses import replace

from checks.language.notation import MATRIX, REAL, SET, VECTOR, Type, function
from checks.language.vocabulary.probability import DISTRIBUTED, RANDOM
from checks.language.vocabulary.word import Word

_FUNCTION = function()
_RANDOM_VECTOR, _RANDOM_MATRIX = Type("vector", random=True), Type("matrix", random=True)
_ENTRIES = r"\forall i,j:x_{ij}\ge0"
_ROWS, _COLUMNS = r"\forall i:\sum_jx_{ij}=1", r"\forall j:\sum_ix_{ij}=1"
_SIMPLEX = r"\sum_ix_i=1\land\forall i:x_i\ge0"
_IID = "(i ?i ?d|independent)"
# No wording spells these. A formula such as `n\times d` does, which becomes the space y, or a normal law.
NORMAL = Word("(?!)", RANDOM, means=r"x\sim y", in_notes=False)
SIZED = Word("(?!)", MATRIX, means=r"x\in y", in_notes=False)
WITHIN = Word("(lies? )?in (the interval )?#|of #", None, means=r"x\in y", in_notes=False)

_ARRAYS = [
    Word(
        "((row|right) )?stochastic|(markov )?transition( probability)? matri(x|ces)", MATRIX, means=_ENTRIES, also=_ROWS
    ),
    Word("(column|left) stochastic", MATRIX, means=_ENTRIES, also=_COLUMNS),
    Word("doubly stochastic|bistochastic", MATRIX, means=rf"({_ENTRIES})\land({_ROWS})", also=_COLUMNS),
    Word("permutation matri(x|ces)", MATRIX, means=r"\forall i,j:x_{ij}\in\{0,1\}", also=r"x^\top x=I"),
    Word("lower triangular", MATRIX, means=r"\forall i<j:x_{ij}=0"),
    Word("upper triangular", MATRIX, means=r"\forall i<j:x_{ji}=0"),
    Word("(of )?full rank", MATRIX, means=r"\det(x^\top x)+\det(xx^\top)\ne0"),
    Word("linearly independent columns", MATRIX, means=r"\det(x^\top x)\ne0"),
    Word("singular", MATRIX, means=r"\det(x)=0"),
    Word("(of )?rank one", MATRIX, means=r"\operatorname{rank}(x)=1"),
    Word("(of )?rank at most #", MATRIX, means=r"\operatorname{rank}(x)\le y"),
    Word("projection matri(x|ces)", MATRIX, means="x^2=x"),
    Word("columns of unit (norm|length)|unit norm columns", MATRIX, means=r"\forall j:\sum_ix_{ij}^2=1"),
    Word("strictly diagonally dominant", MATRIX, means=r"\forall i:2|x_{ii}|>\sum_j|x_{ij}|"),
    Word("eigenvalues in #", MATRIX, means=r"\lambda_{\min}(x)\in y", also=r"\lambda_{\max}(x)\in y"),
    *(
        Word(f"{size} {noun} of #", None, means=rf"x={letter}_{{{end}}}(y)", parameter=MATRIX)
        for size, end in (("(largest|top|maximum)", r"\max"), ("(smallest|minimum)", r"\min"))
        for noun, letter in (("eigenvalue", r"\lambda"), ("singular value", r"\sigma"))
    ),
    Word("(of )?unit (norm|length)|((lies?|belongs?) )?(in|on|to) the unit sphere", VECTOR, means=r"\|x\|=1"),
    Word("((lies?|belongs?) )?(in|to) the (closed )?unit ball", VECTOR, means=r"\|x\|\le1"),
    Word("at most # non ?zero (entries|coordinates|components)", VECTOR, means=r"\|x\|_0\le y"),
    Word("(weights )?((that|which) )?(sums?|summing) to one", None, means=r"\sum_ix_i=1", whole=True),
    Word("(weights )?((that|which) )?(sums?|summing) to #", None, means=r"\sum_ix_i=y", whole=True),
    SIZED,
    Word("design matri(x|ces)", MATRIX),
    Word("rotation( matri(x|ces))?", MATRIX, means=r"x^\top x=I", also=r"\det(x)=1"),
    Word("gram matri(x|ces)", MATRIX, means=r"x\succeq0"),
    Word("correlation matri(x|ces)", MATRIX, means=r"x\succeq0", also=r"\forall i:x_{ii}=1"),
    Word("(of )?(euclidean )?norm at most #", VECTOR, means=r"\|x\|\le y"),
    Word("orthonormal rows", MATRIX, means=r"xx^\top=I"),
    Word("non ?negative entries", MATRIX, means=_ENTRIES),
    Word("((mutually|pairwise) )?orthogonal", VECTOR, pairs=r"\langle x,y\rangle=0"),
    Word("orthonormal", VECTOR, means=r"\|x\|=1", pairs=r"\langle x,y\rangle=0"),
    Word("((lies?|belongs?) )?(in|on|to) the (probability |unit |standard )?simplex", VECTOR, means=_SIMPLEX),
    WITHIN,
    Word("eigenvalue of #", None, means=r"\det(y-xI)=0", parameter=MATRIX),
    Word("eigenvector of # with eigenvalue #", VECTOR, means=r"yx=zx\land x\ne0", parameter=MATRIX),
    Word("eigenvalues of #", None, "eigenvalues of", joint=True, parameter=MATRIX),
    Word("singular values of #", None, "singular values of", joint=True, parameter=MATRIX),
    Word("(ha(s|ve) )?eigenvalues #", MATRIX, "with eigenvalues", joint=True),
    Word("(ha(s|ve) )?singular values #", MATRIX, "with singular values", joint=True),
]
# These add nothing to what is assumed anyway.
_IDLE = "with respect to the euclidean norm|almost surely|common|of the same size"
_IDLE += "|on the same probability space|not necessarily independent"
_NUMBERS = [
    Word(_IDLE, None),
    Word("step sizes?|learning rates?", REAL, means="x>0"),
    Word("at least #", None, means=r"x\ge y"),
    Word("at most #", None, means=r"x\le y"),
    Word("(strictly )?(greater|larger) than #", None, means="x>y"),
    Word("(strictly )?(less|smaller) than #", None, means="x<y"),
    Word("strictly between # and #", None, means="y<x<z"),
]
_SEQUENCES = [
    Word("sequences?( of)?", None),
    Word("(monoton(e|ically) )?non ?decreasing", REAL, onward=r"y\ge x", secondary=True),
    Word("(monoton(e|ically) )?non ?increasing", REAL, onward=r"y\le x", secondary=True),
    Word("(strictly )?(monoton(e|ically) )?increasing", REAL, onward="y>x", secondary=True),
    Word("(strictly )?(monoton(e|ically) )?decreasing", REAL, onward="y<x", secondary=True),
    Word("distinct", REAL, pairs=r"x\ne y"),
    Word("(h(ö|oe|o)lder )?conjugate( exponents)?", REAL, means="x>1", pairs="1/x+1/y=1"),
]
_FUNCTIONS = [
    Word("# valued|supported (on|in) #", RANDOM, means=r"x\in y"),
    Word("(on|over) (the interval )?#", _FUNCTION, "on"),
    Word("contraction map(ping)? with (constant|factor|modulus) #", _FUNCTION, "lipschitz", also="0<y<1"),
    Word("its (unique )?(global )?minimi[sz]er", None, "minimiser of", parameter=_FUNCTION),
    Word("(takes?|taking|with) values in #|# valued", _FUNCTION, means=r"\forall v:x(v)\in y", secondary=True),
    Word("vanish(es|ing) at #", _FUNCTION, means="x(y)=0"),
    Word("(derivative|gradient)s? bounded by #", _FUNCTION, "lipschitz", positive=True),
    Word("uniformly bounded( by #)?", _FUNCTION, "bounded", positive=True),
    Word("(global )?(minimi[sz]er|minimum at) #", _FUNCTION, "minimiser of", turned=True),
    Word("(global )?(maximi[sz]er|maximum at) #", _FUNCTION, "maximiser of", turned=True),
    Word("fixed point of #", None, means="y(x)=x", parameter=_FUNCTION),
    Word("(stationary|critical) point of #", None, means=r"\nabla y(x)=0", parameter=_FUNCTION),
    Word("(root|zero) of #", None, means="y(x)=0", parameter=_FUNCTION),
    Word("(minimum|minimal|optimal) value of #|infimum of #", None, means=r"x=\inf_vy(v)", parameter=_FUNCTION),
    Word("(maximum|maximal) value of #|supremum of #", None, means=r"x=\sup_vy(v)", parameter=_FUNCTION),
    Word("quasi ?convex", _FUNCTION, "convex", narrowed="convex functions"),
    Word("quasi ?concave", _FUNCTION, "concave", narrowed="concave functions"),
    Word("polynomials?", _FUNCTION, "quadratic", narrowed="quadratics"),
    Word("local minim(um|i[sz]er)( of #)?", None, "minimiser of", parameter=_FUNCTION, narrowed="global minimisers"),
    Word("local maxim(um|i[sz]er)( of #)?", None, "maximiser of", parameter=_FUNCTION, narrowed="global maximisers"),
    Word("star shaped (around|about|with respect to) #", SET, "convex", also=r"y\in x", narrowed="convex sets"),
]
_CHANCE = [
    NORMAL,
    Word("sub ?martingales?", RANDOM, "martingale or above", joint=True),
    Word("super ?martingales?", RANDOM, "martingale or below", joint=True),
    Word("exchangeable", RANDOM, "iid", joint=True, narrowed="independent variables"),
    Word("same (distribution|law)", RANDOM, "identically distributed", joint=True),
    Word("standard deviation #", RANDOM, means=r"\operatorname{Var}(x)=y^2", also=r"y\ge0"),
    Word("correlation #", RANDOM, pairs=r"\operatorname{Corr}(x,y)=z"),
    Word("symmetric (about|around) #", RANDOM, means=r"x-y\overset d=y-x"),
    Word("non ?degenerate", RANDOM, means=r"\operatorname{Var}(x)>0"),
    Word("finite third moments?", RANDOM, means=r"\mathbb E|x|^3<\infty"),
    Word("finite fourth moments?", RANDOM, means=r"\mathbb E[x^4]<\infty"),
    Word(f"binomial{DISTRIBUTED} with parameters # and #", RANDOM, means=r"x\sim\mathrm{Bin}(y,z)"),
    Word(f"beta{DISTRIBUTED} with parameters # and #", RANDOM, means=r"x\sim\mathrm{Beta}(y,z)"),
    Word(f"chi squared?{DISTRIBUTED} with # degrees of freedom", RANDOM, means=r"x\sim\chi^2_y"),
    Word("random sample", RANDOM, "iid", joint=True),
    Word("bounded in absolute value by #", RANDOM, means=r"|x|\le y"),
    Word("symmetric distribution", RANDOM, "symmetric"),
    Word("bernoulli (random variables? )?with success probability #", RANDOM, means=r"x\sim\mathrm{Bern}(y)"),
    Word("integer valued", RANDOM, means=r"x\in\mathbb Z"),
    Word("(random|rademacher) signs?", RANDOM, means=r"x\sim\mathrm{Rademacher}"),
    Word("standard (normal|gaussian) distribution", RANDOM, means=r"x\sim\mathcal N(0,1)"),
    Word("# quantile of #", None, means=r"\mathbb P(z\le x)\ge y\land\mathbb P(z\ge x)\ge1-y"),
    Word("standard (normal|gaussian) (random )?vectors?", _RANDOM_VECTOR, means=r"x\sim\mathcal N(0,I)"),
    Word(f"{_IID} # entries", _RANDOM_MATRIX, means=r"x_{ij}\overset{iid}\sim y"),
    Word(f"{_IID} standard (normal|gaussian) entries", _RANDOM_MATRIX, means=r"x_{ij}\overset{iid}\sim\mathcal N(0,1)"),
]

WORDS = [replace(word, in_notes=False) for word in (*_ARRAYS, *_NUMBERS, *_SEQUENCES, *_FUNCTIONS, *_CHANCE)]
