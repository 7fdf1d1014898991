"""The entropy integral that bounds the local complexity, with a cutoff and without."""

from checks.catalogue.claims import Claim, Scope
from checks.language.notation import REAL, function
from theorems.models.nets import covered_classes
from theorems.notation import design, well_specified

covered = Scope(
    well_specified,
    types={**dict.fromkeys((r"\delta", "a", "u", "C"), REAL), "N": function()},
    prose=["dudley-constant"],
)

dudley = Claim("dudley", covered, given=["@cutoff-range;"], over=covered_classes, constants=["C"])

full_dudley = Claim(
    "full-dudley",
    covered,
    says="@dudley;",
    given=[r"\delta>0"],
    define=["a=@full-dudley.right;"],
    prose=["full-dudley"],
    over=covered_classes,
    uses=[dudley],
    constants=["C"],
    at="full-dudley",
)

# All that this step knows of the complexity is the bound on it, so here it is any number G.
cutoff_choice = Claim(
    "cutoff-choice",
    Scope(design, types={**dict.fromkeys((r"\delta", "a", "G"), REAL), r"\mathcal G_n": function()}),
    says=r"@cutoff-range;\land(G\le2a+@cutoff-choice;\implies@critical;)",
    given=["@cutoff-radius;"],
    define=["@cutoff;", r"\mathcal G_n(\delta)=G"],
    prose=["cutoff-choice"],
    proof=[],
    at="cutoff-choice",
)

CLAIMS = [dudley, cutoff_choice, full_dudley]
