"""Words for functions and their minimisers."""

from checks.language.notation import function
from checks.language.vocabulary.word import Word

FUNCTION = function()
_CONSTANT = "( with (lipschitz )?(constant|parameter|modulus) #)?"
_HOLDER = "h(ö|oe| ?o ?)lder( continuous)?"
MODULUS = r"\forall\xi,\zeta:|x(\xi)-x(\zeta)|\le z|\xi-\zeta|^y"
_GLOBAL = "(unique )?(global )?"

WORDS = [
    Word("functions?|maps?|mappings?", FUNCTION),
    Word("measurable|closed|proper|lower semi ?continuous", FUNCTION),
    Word("continuous", FUNCTION, "continuous"),
    Word("(continuously )?differentiable", FUNCTION, "differentiable"),
    Word("twice (continuously )?differentiable", FUNCTION, "twice differentiable"),
    Word(
        "(infinitely|three times|thrice) (continuously )?differentiable|smooth", FUNCTION, "infinitely differentiable"
    ),
    Word("convex", FUNCTION, "convex"),
    Word("concave", FUNCTION, "concave"),
    Word("strictly convex", FUNCTION, "strictly convex"),
    Word("strictly concave", FUNCTION, "strictly concave"),
    Word(f"(# )?strongly convex{_CONSTANT}", FUNCTION, "strongly convex", positive=True),
    Word(f"(# )?strongly concave{_CONSTANT}", FUNCTION, "strongly concave", positive=True),
    Word(f"# smooth|smooth{_CONSTANT[:-1]}", FUNCTION, "smooth", positive=True),
    Word("# lipschitz( continuous)? (gradients?|derivatives?)", FUNCTION, "smooth", positive=True),
    Word(f"(# )?lipschitz( continuous)?{_CONSTANT}", FUNCTION, "lipschitz", positive=True),
    Word("# lipschitz( continuous)? hessians?", FUNCTION, "lipschitz hessian", positive=True),
    Word("# contracti(on|ve)|contraction with (constant|factor|modulus) #", FUNCTION, "lipschitz", also="0<y<1"),
    Word(f"# {_HOLDER}", FUNCTION, means=MODULUS),
    Word(f"# {_HOLDER} with (constant|parameter) #", FUNCTION, means=MODULUS),
    Word(f"{_HOLDER} (with|of) (exponent|order) # (and|with) constant #", FUNCTION, means=MODULUS),
    Word("non ?expansive", FUNCTION, "nonexpansive"),
    Word("(monoton(e|ically) )?non ?decreasing", FUNCTION, "nondecreasing"),
    Word("(monoton(e|ically) )?non ?increasing", FUNCTION, "nonincreasing"),
    Word("(monoton(e|ically) )?increasing", FUNCTION, "increasing"),
    Word("(monoton(e|ically) )?decreasing", FUNCTION, "decreasing"),
    Word("strictly (monoton(e|ically) )?increasing", FUNCTION, "strictly increasing"),
    Word("strictly (monoton(e|ically) )?decreasing", FUNCTION, "strictly decreasing"),
    Word("monoton(e|ic)", FUNCTION, "monotone"),
    Word("invertible|bijective|bijections?|diffeomorphisms?|one to one|injective", FUNCTION, "invertible"),
    Word("bounded( by #)?", FUNCTION, "bounded", positive=True),
    Word("bounded (from )?below( by #)?", FUNCTION, "bounded below"),
    Word("bounded (from )?above( by #)?", FUNCTION, "bounded above"),
    Word("(strictly )?positive", FUNCTION, "positive"),
    Word("non ?negative", FUNCTION, "nonnegative"),
    Word("subgradient of # at #", None, means=r"x\in\partial y(z)", parameter=FUNCTION),
    Word(
        "(convex |fenchel )?conjugate of #", FUNCTION, means=r"x(w)=\sup_v(\langle v,w\rangle-y(v))", parameter=FUNCTION
    ),
    Word("linear", FUNCTION, "linear"),
    Word("affine", FUNCTION, "affine"),
    Word("quadratic", FUNCTION, "quadratic"),
    Word("even", FUNCTION, "even"),
    Word("odd", FUNCTION, "odd"),
    Word(f"{_GLOBAL}(minimi[sz]er|minimum point)( of #)?|minimi[sz]es #", None, "minimiser of", parameter=FUNCTION),
    Word(f"{_GLOBAL}(maximi[sz]er|maximum point)( of #)?|maximi[sz]es #", None, "maximiser of", parameter=FUNCTION),
]
