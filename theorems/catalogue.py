"""The catalogue of nonparametric least squares."""

from pathlib import Path

from checks.catalogue.claims import Catalogue
from theorems.claims import tail
from theorems.notation import VOCABULARY

_HERE = Path(__file__).parent

catalogue = Catalogue(
    "least-squares",
    claims=[*tail.CLAIMS],
    statements=_HERE / "statements.md",
    vocabulary=VOCABULARY,
    editions=_HERE / "editions.json",
)
