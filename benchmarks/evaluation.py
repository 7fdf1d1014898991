"""What one judgement costs, in microseconds and in products of two rationals. Run it with no arguments."""

import sys
import time
from collections.abc import Callable
from random import Random

from flint import fmpq

import checks.values  # noqa: F401
from checks.language.notation import MATRIX, VECTOR
from checks.language.parser import parse
from checks.values.arrays.linear import array
from checks.values.evaluate import judge
from checks.values.numbers import precision

NOTATION = dict.fromkeys("XVP", MATRIX) | dict.fromkeys("yzm", VECTOR)
MEAN, FIT = r"\left(\frac1n\sum_{j=1}^ny_j\right)", r"(X^\top V^{-1}X)^{-1}X^\top V^{-1}y"
FORMULAS = {
    "rational inequality": r"\frac{a}{b+c}+\frac{b}{a+c}+\frac{c}{a+b}\ge\frac32",
    "logarithms and roots": r"\sqrt{2a\log(1+b)}\le a+\exp(b)/c+b^c",
    "Gamma functions": r"\frac{\Gamma(a+b+1)}{\Gamma(a+1)\Gamma(b)}=\frac{a+b}a\frac{\Gamma(a+b)}{\Gamma(a)\Gamma(b)}",
    "sums about a mean": rf"\sum_{{i=1}}^n(y_i-{MEAN})^2=\sum_{{i=1}}^ny_i^2-n{MEAN}^2",
    "a binomial sum": r"\sum_{k=0}^nk\binom nka^kb^{n-k}=na(a+b)^{n-1}",
    "weighted least squares": rf"(y-X{FIT})^\top V^{{-1}}(y-X{FIT})=y^\top V^{{-1}}y-y^\top V^{{-1}}X{FIT}",
    "a completed square": r"(z-m)^\top P(z-m)=z^\top Pz-z^\top Pm-m^\top Pz+m^\top Pm",
    "a matrix order": r"X^\top X+aI\succ0",
    "a derivative": r"\frac{d}{da}(b\log a+c\log(1+a))=\frac ba+\frac c{1+a}",
    "a Gamma integral": r"\int_0^\infty t^{a-1}e^{-bt}\,dt=\frac{\Gamma(a)}{b^a}",
}


def instance(rng: Random) -> dict[str, object]:
    def numbers(*shape: int) -> object:
        return [numbers(*shape[1:]) for _ in range(shape[0])] if shape else fmpq(rng.randint(1, 999), 100)

    shapes = {"X": (5, 3), "V": (5, 5), "P": (3, 3), "y": (5,), "z": (3,), "m": (3,)}
    return {"n": fmpq(5), **{name: numbers() for name in "abc"}, **{k: array(numbers(*s)) for k, s in shapes.items()}}


def cost(task: Callable[[object], object], inputs: list) -> float:
    start = time.process_time()
    for each in inputs:
        task(each)
    return (time.process_time() - start) / len(inputs) * 1e6


if __name__ == "__main__":
    rng = Random(0)
    instances = [instance(rng) for _ in range(int(sys.argv[1]) if sys.argv[1:] else 300)]
    unit = cost(lambda env: env["a"] * env["b"], instances * 300)
    with precision(128):
        for name, formula in FORMULAS.items():
            tree = parse(formula, NOTATION)
            micros = cost(lambda env, tree=tree: judge(tree, env), instances)
            print(f"{name:24} {micros:8.0f} µs {micros / unit:8.0f} products")
