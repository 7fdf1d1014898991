"""The catalogue of nonparametric least squares."""

from pathlib import Path

from checks.catalogue.claims import Catalogue
from theorems.claims import additive, small_radii, tail
from theorems.notation import VOCABULARY

_HERE = Path(__file__).parent
_PARTS = (tail, small_radii, additive)

catalogue = Catalogue(
    "least-squares",
    claims=[claim for part in _PARTS for claim in part.CLAIMS],
    statements=_HERE / "statements.md",
    vocabulary=VOCABULARY,
    editions=_HERE / "editions.json",
)
