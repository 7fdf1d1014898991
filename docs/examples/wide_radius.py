"""The least-squares catalogue with one more claim: lemmacheck explain wide-radius --catalogue THIS_FILE"""

from dataclasses import replace

from checks import Claim, Positive, Use
from theorems.catalogue import catalogue as least_squares
from theorems.claims.tail import complexity_upper
from theorems.lemmas.star_shaped_monotonicity import star_shaped
from theorems.models.error_classes import BY_LAW, models

wide_radius = Claim(
    "wide-radius",
    star_shaped,
    text=r"Every $r\ge2\sigma$ [wide-range] has $\sigma\mathcal G_n(r)\le r^2/2$ [wide-radius].",
    given=["@wide-range;"],
    over=models(BY_LAW, {"r": Positive(4)}),
    proof=[Use(complexity_upper, {"s": "2r"})],
)

catalogue = replace(least_squares, claims=[*least_squares.claims, wide_radius])
