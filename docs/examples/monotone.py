"""A catalogue of two claims over a function class of its own: lemmacheck check --catalogue docs/examples/monotone.py"""

from pathlib import Path

import numpy as np

from checks import INTEGER, REAL, SET, Catalogue, Claim, Integer, Positive, Scope
from theorems import FunctionClass
from theorems.models.simulated import simulated
from theorems.notation import NOISE


class Monotone(FunctionClass):
    """The nondecreasing sequences of length n."""

    def __init__(self, n):
        super().__init__(n, {"closed", "convex", "contains_zero"})

    def project(self, y):
        """Entry i of the fit is the largest, over starts up to i, of the least mean of a block that reaches i."""
        y = self.batch(y)
        fit = np.full(y.shape, -np.inf)
        for start in range(self.n):
            means = y[:, start:].cumsum(axis=1) / np.arange(1, self.n - start + 1)
            fit[:, start:] = np.maximum(fit[:, start:], np.minimum.accumulate(means[:, ::-1], axis=1)[:, ::-1])
        return fit


# Its models give values to n, sigma and the class \mathcal F^*, and its law to the noise g.
sequences = simulated("monotone sequences", {"n": Integer(1, 6)}, Monotone, weight=0.2)

pure_noise = Scope(
    types={"n": INTEGER, r"\mathcal F^*": SET, "m": REAL, **dict.fromkeys(("g", "Y", r"\widehat f"), NOISE)},
    define=["@data;", "@scale;", r"\widehat f=\operatorname{project}(\mathcal F^*,Y)"],
    given=[r"g\sim\mathcal N(\mathbf 0,I_n)", r"\sigma>0"],
)

catalogue = Catalogue(
    "monotone",
    claims=[
        Claim("monotone-mean", pure_noise, over=[sequences.model()]),
        Claim("monotone-tail", pure_noise, given=["@level;"], over=[sequences.model({"t": Positive(1)})]),
    ],
    statements=Path(__file__).with_name("monotone.md"),
)
