"""The basic inequality: a least-squares fit is no worse than a feasible truth, so its error is bounded by the noise."""

from checks import Claim, Environment, Show, Use, norm, sqrt
from theorems.facts import geometry
from theorems.models.error_classes import EXPLICIT, Regression, models
from theorems.notation import HAS_FITS, well_specified


def _own_radius(setting: Regression) -> Environment:
    return {"r": norm(setting.shape.nearest(setting.vectors["g"] * setting.sigma)) / sqrt(setting.n)}


FIT = Use(geometry.nearest_point, {"S": r"\mathcal F", "y": "Y", "u": r"\widehat f", "v": "f^*"})

_EXPANDED = Show(r"\|Y-\widehat f\|^2=\|Y-f^*\|^2-2\sigma\langle g,\widehat\Delta\rangle+\|\widehat\Delta\|^2")

basic_inequality = Claim(
    "basic-inequality", well_specified, given=[HAS_FITS], over=models(EXPLICIT), proof=[FIT, _EXPANDED]
)

random_radius = Claim(
    "random-radius",
    well_specified,
    says=r"r^2/2\le\sigma\mathcal G_n(r)",
    given=[HAS_FITS, r"r=\|\widehat\Delta\|_n"],
    prose=["random-radius"],
    over=models(EXPLICIT[:1], values=_own_radius),
    denies=True,
)

CLAIMS = [basic_inequality, random_radius]
