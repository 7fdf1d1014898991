"""Models in which a best fit or a minimax risk is asked for."""

from dataclasses import replace
from typing import Any

from flint import fmpq

from checks import (
    ONE,
    ZERO,
    Array,
    Environment,
    Model,
    Number,
    Region,
    Unknown,
    as_array,
    as_function,
    between,
    identity,
    judgement,
    minimum,
    whole,
)
from theorems.models.building import extended
from theorems.models.designs import posterior_risk
from theorems.models.expansions import stationary_points

# The variance, over that of the noise, of the prior whose Bayes risk bounds the minimax risk from below.
WIDE = 10**30


def _optimal(**point: Any) -> Environment:
    """A stationary point is a fit if its multiplier is positive and it lies on the sphere, or is zero and within."""
    active = point["multiplier"] > 0
    point |= {"length": ONE} if active else {"multiplier": ZERO, "length": minimum(point["length"], ONE)}
    env = stationary_points.build(**point)

    def fit(design: Array, data: Array, region: Region) -> Array:
        if not judgement(as_function(env[r"\operatorname{fits}"])(env[r"\widehat\beta"], design, data, region)).true:
            raise Unknown("the fit is known over the unit ball only")
        return as_array(env[r"\widehat\beta"])

    return {**env, r"\operatorname{fit}": fit}


constrained_fits = replace(stationary_points, name="least-squares fits over the unit ball", build=_optimal)


def _minimax(env: Environment) -> Environment:
    def risk(r: fmpq, sigma: Number) -> Number:
        """Between the Bayes risk of a wide prior and the risk of the observation itself."""
        variance = sigma * sigma
        return between(posterior_risk(identity(whole(r)) * (WIDE * variance), sigma), r * variance)

    return {r"\operatorname{minimax}": risk}


def with_minimax(model: Model) -> Model:
    return extended(model, _minimax)
