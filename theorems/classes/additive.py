"""Sums of one member from each of several convex classes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from theorems.classes.arrays import ROUNDING, Array, Bracket, norms
from theorems.classes.base import CLOSED_CONVEX, CONE, FunctionClass
from theorems.classes.elementary import Subspace
from theorems.classes.secant import Certificate, convex_supremum

TOLERANCE = 1e-9
MAX_SWEEPS = 1000


class AdditiveClass(FunctionClass):
    """All h_1 + ... + h_d. At most one component may be unbounded, unless all that are unbounded are subspaces."""

    def __init__(self, components: Sequence[FunctionClass]) -> None:
        self.components = tuple(components)
        if len({part.n for part in self.components}) != 1:
            raise ValueError(f"components must share one n, not have {[part.n for part in self.components]}")
        shared = frozenset.intersection(*(part.properties for part in self.components))
        if not shared >= CLOSED_CONVEX:
            raise ValueError("components must all be closed and convex")
        super().__init__(self.components[0].n, shared)
        self.extent = sum(part.extent for part in self.components)
        self.uncertainty = sum(part.uncertainty for part in self.components)
        self.resolution = sum(part.resolution for part in self.components)
        self.dimension = min(self.n, sum(part.dimension for part in self.components))
        self._spaces = [part for part in self.components if isinstance(part, Subspace) and part.rank]
        self._blocks = sorted((part for part in self.components if part not in self._spaces), key=lambda p: p.extent)
        if self._spaces:
            self._bases = np.vstack([space.basis for space in self._spaces])
            self._blocks.append(Subspace(self._bases.T))
        if any(np.isinf(block.extent) for block in self._blocks[:-1]):
            raise ValueError("components must have a finite extent, but for one of them or for any subspaces")

    def project(self, y: ArrayLike) -> Array:
        return self._backfit(self.batch(y)).sum(axis=0)

    def decompose(self, y: ArrayLike) -> Array:
        """Components that sum to the projection, in an array of shape (d, draws, n)."""
        fits = list(zip(self._blocks, self._backfit(self.batch(y)), strict=True))
        if self._spaces:
            coordinates = np.linalg.lstsq(self._bases.T, fits.pop()[1].T)[0]
            shares = np.split(coordinates, np.cumsum([space.rank for space in self._spaces[:-1]], dtype=int))
            fits += [(space, share.T @ space.basis) for space, share in zip(self._spaces, shares, strict=True)]
        # The same class may stand in several places, so each fit is handed out once.
        return np.array([fits.pop([block for block, _ in fits].index(part))[1] for part in self.components])

    def certify(self, y: Array) -> Certificate:
        return self._certificate(y, self._backfit(y))

    def one_sided_supremum(self, g: Array, radius: float) -> Bracket:
        if not self.properties >= CONE:
            return super().one_sided_supremum(g, radius)
        fits = np.zeros((len(self._blocks), *g.shape))

        def resume(y: Array, rows: Array) -> Certificate:
            fits[:, rows] = self._backfit(y, fits[:, rows])
            return self._certificate(y, fits[:, rows])

        return convex_supremum(resume, g, radius)

    def _certificate(self, y: Array, fits: Array) -> Certificate:
        residual = y - fits.sum(axis=0)
        *others, last = (block.certify(fit + residual) for block, fit in zip(self._blocks, fits, strict=True))
        # At convergence all the normals agree. The last block may be unbounded, so its normal is the one to use.
        support = last.support + sum(
            other.support + block.extent * norms(other.normal - last.normal)
            for block, other in zip(self._blocks, others, strict=False)
        )
        return Certificate(last.member + sum(other.member for other in others), last.normal, support)

    def _backfit(self, y: Array, guess: Array | float = 0.0) -> Array:
        """Refit each block in turn to what the others leave, with momentum that restarts when it overshoots."""
        result = np.zeros((len(self._blocks), *y.shape))
        fits = start = result + guess
        live, run = np.arange(len(y)), np.zeros(len(y))
        for _ in range(MAX_SWEEPS):
            residual, swept = y - start.sum(axis=0), np.empty_like(start)
            for j, block in enumerate(self._blocks):
                residual += start[j]
                swept[j] = block.project(residual)
                residual -= swept[j]
            result[:, live] = swept
            correction, advance = swept - start, swept - fits
            run = np.where(np.einsum("jki,jki->k", correction, advance) > 0, run + 1, 0)
            going = norms(correction).sum(axis=0) > TOLERANCE * norms(swept).sum(axis=0) + ROUNDING * norms(y)
            if not going.any():
                break
            start = swept + (run / (run + 3))[:, None] * advance
            live, y, run, fits, start = live[going], y[going], run[going], swept[:, going], start[:, going]
        return result
