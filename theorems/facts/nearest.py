"""Classical facts about convex sets, nearest points, and the rows and the range of a matrix."""

from checks.catalogue.claims import Claim, Scope
from checks.language.notation import INTEGER, SET, Type, function
from checks.language.tree import sym
from checks.search.spaces import Integer, Real
from checks.values.evaluate import Environment
from checks.values.numbers import Number
from theorems.models.predictions import coefficient_sets, designs, extended, prediction_sets
from theorems.notation import words

OUTCOME, COEFFICIENT = Type("vector", (sym("n"),)), Type("vector", (sym("d"),))

euclidean = Scope(
    words,
    types={
        **dict.fromkeys(("n", "d", "i"), INTEGER),
        **dict.fromkeys(("Y", "u", "v", "p"), OUTCOME),
        **dict.fromkeys((r"\beta", r"\beta^*", r"\widehat\beta", "w"), COEFFICIENT),
        **dict.fromkeys(("S", "C"), SET),
        "X": Type("matrix", (sym("n"), sym("d"))),
        r"\phi": function(),
        r"\operatorname{nearest}": function(SET),
        r"\operatorname{range}": function(SET),
        r"\operatorname{row}": function(COEFFICIENT),
    },
)


def _third_member(env: Environment, corner: int, t: Number) -> Environment:
    corners = list(env["S"].points())
    return {"p": corners[corner % len(corners)], "t": t}


def _residual(env: Environment) -> Environment:
    residual, X = env["Y"] - env["X"] @ env[r"\widehat\beta"], env["X"]
    return {"u": residual, "v": X @ env["w"], r"\phi": lambda i: residual[int(i) - 1]}


with_member = [extended(prediction_sets, _third_member, corner=Integer(0, 7), t=Real(-1, 2, decades=1))]
with_residual = [extended(designs, _residual)]

nearest_point = Claim(
    "nearest-point",
    euclidean,
    r"u\in S\land(p\in S\implies\|Y-u\|^2\le\|Y-p\|^2)",
    given=[r"u\in\operatorname{nearest}(S,Y)"],
    over=with_member,
    cited=True,
)
convex_combination = Claim(
    "convex-combination",
    euclidean,
    r"tu+(1-t)p\in S",
    given=[r"\operatorname{convex}(S)", r"u\in S", r"p\in S", r"0\le t\le1"],
    over=with_member,
    cited=True,
)
convex_is_star_shaped = Claim(
    "convex-is-star-shaped",
    euclidean,
    r"\operatorname{star-shaped}(S-u)",
    given=[r"\operatorname{convex}(S)", r"u\in S"],
    over=[prediction_sets],
    cited=True,
)
linear_image = Claim(
    "linear-image",
    euclidean,
    r"(\beta^*\in C\implies X\beta^*\in XC)\land(\operatorname{convex}(C)\implies\operatorname{convex}(XC))",
    over=[coefficient_sets],
    cited=True,
)
product_by_rows = Claim(
    "product-by-rows",
    euclidean,
    r"\forall i\in\{1,\ldots,n\}:(Xw)_i=\langle\operatorname{row}(X,i),w\rangle",
    over=[designs],
    cited=True,
)
norm_by_components = Claim(
    "norm-by-components",
    euclidean,
    r"\|u\|^2=\sum_{i=1}^n\phi(i)^2",
    given=[r"\forall i\in\{1,\ldots,n\}:u_i=\phi(i)"],
    over=with_residual,
    cited=True,
)
range_of_matrix = Claim(
    "range-of-matrix",
    euclidean,
    r"Xw\in\operatorname{range}(X)\land(X^\top u=0\land v\in\operatorname{range}(X)\implies\langle u,v\rangle=0)",
    over=with_residual,
    cited=True,
)

FACTS = [
    nearest_point,
    convex_combination,
    convex_is_star_shaped,
    linear_image,
    product_by_rows,
    norm_by_components,
    range_of_matrix,
]
