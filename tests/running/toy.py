"""A catalogue small enough to check in a moment, with a hypothesis, a definition, a premise and a cited fact."""

from pathlib import Path

NOTES = r"""# Squares

Take $x>0$ [positive] and put $y=x^2+1$ [lifted] throughout.

First of all $y\ge2x$ [tangent] holds.

From this we get $y/x\ge2$ [ratio] too.

# Apart

Any number has $z^4+1>0$ [quartic] as well.
"""
CATALOGUE = r"""
from pathlib import Path

from checks import REAL, Catalogue, Claim, Scope

square = Claim("square", Scope(types={"x": REAL}), says=r"(x-1)^2\ge0", cited=True)
scope = Scope(types={"x": REAL, "y": REAL}, define=["@lifted;"], given=["@positive;"])
tangent = Claim("tangent", scope, proof=[square])
ratio = Claim("ratio", scope, proof=[tangent])
quartic = Claim("quartic", Scope(), proof=[])
catalogue = Catalogue("toy", [tangent, ratio, quartic], Path(__file__).with_name("own.md"))
"""


def write(folder: Path, old: str = "", new: str = "") -> list[str]:
    """The arguments that check an edition of the notes, with `old` changed to `new`."""
    assert old in NOTES
    (folder / "toy.py").write_text(CATALOGUE)
    (folder / "own.md").write_text(NOTES)
    (folder / "notes.md").write_text(NOTES.replace(old, new) if old else NOTES, "utf-8")
    return [str(folder / "notes.md"), "--catalogue", "none", "--catalogue", str(folder / "toy.py")]
