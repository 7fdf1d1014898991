"""The mathematics of nonparametric least squares: function classes, estimators and certificates.

Names are imported on first use, so that finding the catalogue of claims loads neither numpy nor flint.
"""

from importlib import import_module
from typing import Any

_EXPORTS = {
    "classes.additive": ["AdditiveClass"],
    "classes.arrays": ["Bracket"],
    "classes.base": ["FunctionClass"],
    "classes.complexity": ["critical_radius", "least_squares", "local_complexity", "simulate_rate"],
    "classes.convex_curves": ["ConvexCurves"],
    "classes.convex_surfaces": ["ConvexSurfaces"],
    "classes.elementary": ["Ball", "Box", "CircularCone", "L1Ball", "Subspace", "Tube"],
    "classes.ellipsoid": ["Ellipsoid"],
    "classes.nonconvex": ["FiniteSet", "Segment", "Sphere", "Star"],
    "classes.smooth": ["LipschitzClass", "SmoothClass"],
    "classes.smoother": ["SplineSmoother"],
    "estimators.coding": ["count_codes", "encode", "least_bound", "smooth_member", "successors"],
    "estimators.compatibility": ["compatibility_constant"],
    "estimators.convex": ["convex_interpolation"],
    "estimators.piecewise": ["Piecewise"],
    "estimators.smoothing": ["smoothing_spline"],
    "estimators.splines": ["SplineSpace", "affine_fit", "exact_spline", "roughness"],
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
