"""The symbols and words that all parts of the notes share."""

from checks import BOOLEAN, INTEGER, REAL, SET, Define, Scope, Type, family, function, sym

# A function is known by its values at the n design points.
ON_DESIGN = Type("vector", (sym("n"),), points="x")
NOISE = Type("vector", (sym("n"),), points="x", random=True)

# Words that change a statement when they are swapped or deleted. The fingerprints depend on this table.
VOCABULARY = {
    r"star(?:-| )?shaped(?:ness)?(?: (?:about|around) (?:zero|the origin))?": "star-shaped",
    r"contain(?:s|ing)? (?:zero|the origin)": "contains-zero",
    r"convex(?:ity)?": "convex",
    r"concav(?:e|ity)": "concave",
    r"closed(?:ness)?": "closed",
    r"open(?:ness)?": "open",
    r"compact(?:ness)?": "compact",
    r"bounded(?:ness)?": "bounded",
    r"symmetr(?:ic|y)": "symmetric",
    r"non-?empty": "nonempty",
    r"finite": "finite",
    r"infinite": "infinite",
    r"non-?increasing": "nonincreasing",
    r"non-?decreasing": "nondecreasing",
    r"decreas(?:ing|es)": "decreasing",
    r"increas(?:ing|es)": "increasing",
    r"continu(?:ous|ity)": "continuous",
    r"cubic": "cubic",
    r"quadratic": "quadratic",
    r"linear": "linear",
    r"affine": "affine",
    r"orthogonal": "orthogonal",
    r"cent(?:ered|red)": "centred",
    r"positive": "positive",
    r"non-?negative": "nonnegative",
    r"at least two distinct (?:design )?points|two or more different points": "two-distinct",
    r"at least three distinct (?:design )?points": "three-distinct",
    r"at least two design points": "two-points",
    r"at least one (?:distinct )?design point": "one-point",
    r"at most|no more than": "le",
    r"at least|no less than": "ge",
    r"above": "gt",
    r"below": "lt",
}
PREDICATES = [name for name in VOCABULARY.values() if name not in ("le", "ge", "gt", "lt")]

words = Scope(types={rf"\operatorname{{{name}}}": function(BOOLEAN) for name in PREDICATES})

design = Scope(
    words,
    types={"n": INTEGER, r"\sigma": REAL, "h": ON_DESIGN, r"\|\cdot\|_n": function()},
    define=["@norm;"],
    given=[r"n\ge1", "@noise-level;"],
)

# The error class is the primitive, since hypotheses and models are about it, so its definition is solved for the class.
regression = Scope(
    design,
    types={
        "g": NOISE,
        "Y": NOISE,
        "f^*": ON_DESIGN,
        r"\widehat f": NOISE,
        r"\widehat\Delta": NOISE,
        r"\mathcal F": SET,
        r"\mathcal F^*": SET,
        r"\mathcal G_n": function(),
        r"B_\cdot": family(SET),
        r"\operatorname{admissible}": function(BOOLEAN),
    },
    define=[
        "@model;",
        Define("@error-class;", r"\mathcal F"),
        r"\widehat f=\operatorname{project}(\mathcal F,Y)",
        "@error;",
        "@complexity;",
        "@local-set;",
        Define("@critical;", r"\operatorname{admissible}", r"\delta"),
    ],
    given=[r"g\sim\mathcal N(\mathbf 0,I_n)"],
    prose=["noise"],
)

well_specified = Scope(regression, given=["@feasible-truth;"])
