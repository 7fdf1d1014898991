"""Reviews and audits of notes that have no catalogue, and what a review says of words and comments."""

from pathlib import Path

import pytest

from checks.audit.audit import audit
from checks.documents.read import parse_document
from checks.options import Options
from checks.output.review import consequences, judgement
from checks.review.review import review

NOTES = r"""# Squares

Let $a$ and $b$ be real numbers, and put $s=a+b$. Then

$$s^2-4ab=a^2-2ab+b^2=(a-b)^2.$$

# Cubes

Let $x$ be a real number. Expanding gives

$$(x+1)^3=x^3+3x^2+3x+1.$$

The result is a convex function.
"""
OLD_ERROR = NOTES.replace("+3x+1", "+2x+1")


def reviewed(old, new, **settings):
    return review(*(parse_document(text, Path("notes.md")) for text in (old, new)), Options(jobs=1, **settings))


def effects(result):
    return {entry.effect for entry in result.claims if entry.effect}


@pytest.mark.parametrize("slip", [("(a-b)^2", "(a-2b)^2"), ("$s=a+b$", "$s=a+2b$")], ids=["link", "definition"])
def test_the_two_directions_are_told_apart(slip):
    broken = NOTES.replace(*slip)
    assert effects(reviewed(NOTES, broken)) - {"cannot be judged"} == {"introduces an error"}
    assert effects(reviewed(broken, NOTES)) - {"cannot be judged"} == {"fixes an error"}


def test_the_old_text_is_the_repair():
    (entry,) = reviewed(NOTES, NOTES.replace("+3x+1", "+3x+2")).claims
    assert entry.repair["formula"] == "(x+1)^3=x^3+3x^2+3x+1"


def test_a_moved_and_rewritten_link_keeps_its_counterpart():
    squares, cubes = NOTES.split("# Cubes")
    result = reviewed(NOTES, "# Cubes" + cubes.replace("x^3+3x^2+3x+1", "1+3x+3x^2+x^3") + "\n" + squares)
    assert [(entry.effect, entry.previous["line"]) for entry in result.claims] == [("is harmless", 11)]


def test_changed_only_leaves_old_errors_out():
    edited = OLD_ERROR.replace("(a-b)^2", "(b-a)^2")
    assert reviewed(OLD_ERROR, edited, strict=True).status != 0
    assert reviewed(OLD_ERROR, edited, strict=True, changed_only=True).status == 0


@pytest.mark.parametrize(
    ("new", "count"), [("The result is a concave function.", 1), ("This yields a convex function.", 0)]
)
def test_changed_sentence_is_listed_unless_it_means_the_same(new, count):
    result = reviewed(NOTES, NOTES.replace("The result is a convex function.", new))
    assert [finding.kind for finding in result.findings] == ["unchecked"] * count


def test_new_ignore_shows_what_it_hides():
    result = reviewed(OLD_ERROR, OLD_ERROR.replace("$$(x+1)", "<!-- lemmacheck: ignore -->\n$$(x+1)"))
    (entry,) = result.claims
    assert (result.status, "(x+1)^3=" in entry.message) == (3, True)


def test_old_text_with_nothing_to_read_is_named():
    assert "no assertion could be read in the old text" in reviewed("Only words.\n", NOTES).findings[0].message


def test_audit_plants_slips_in_links():
    mutants = audit([parse_document(NOTES, Path("notes.md"))], Options(jobs=1)).extra["mutants"]
    assert mutants["total"] >= 12
    assert 2 * (mutants["refuted"] + mutants["suspect"]) > mutants["total"]


BOUND = r"With high probability, $$R(g_{})\le\sigma\sqrt{{\frac{{2\log(3m)+u}}{{m}}}}+{}.$$"
BOUNDS = "\n\n".join(BOUND.format(k, term) for k, term in enumerate("abc", 1))
LAST = r"\frac{2\log(3m)+u}{m}}+c"


def test_an_undecided_link_that_departs_from_its_neighbours_is_a_suspect():
    slip = BOUNDS.replace(LAST, r"\frac{2\log(3m)-u}{m}}+c")
    assert effects(reviewed(BOUNDS, slip)) == {"introduces an error"}
    assert "line 3 has" in reviewed(BOUNDS, slip).findings[0].message
    assert effects(reviewed(slip, BOUNDS)) == {"fixes an error"}


def test_an_undecided_link_that_is_only_written_otherwise_is_not():
    assert effects(reviewed(BOUNDS, BOUNDS.replace(LAST, r"\frac{u+\log(9m^2)}{m}}+c"))) == {"cannot be judged"}


def test_a_misprint_is_told_apart_in_both_directions():
    right = r"Then $$\|v\|=\|(\hat c_1,\ldots,\hat c_j,\ldots,\hat c_p)\|+g(v).$$"
    wrong = right.replace(r"\hat c_j", "c_j")
    assert effects(reviewed(right, wrong)) == {"introduces an error"}
    assert effects(reviewed(wrong, right)) == {"fixes an error"}
    assert [each.kind for each in reviewed(right, wrong).findings].count("suspect") == 1
    fixed = reviewed(wrong, right)
    assert "(was suspect, " in judgement(fixed.claims[0])
    assert next(consequences(fixed)).startswith("an alarm goes away, at line 1 of the old text: this member lacks")


def test_a_link_that_held_may_not_turn_into_a_definition():
    right = r"Let $G(t)=t^3+at$. Then $$G'(t)=3t^2+a.$$"
    assert effects(reviewed(right, right.replace("G'", "g'"))) == {"introduces an error"}


def test_a_chain_that_loses_its_false_link_is_fixed():
    right = r"Then $$w=2\cdot3+4=6+4.$$"
    wrong = right.replace("6+4", "10=4")
    assert "introduces an error" in effects(reviewed(right, wrong))
    assert effects(reviewed(wrong, right)) == {"fixes an error"}


def test_a_changed_arrow_or_premise_of_an_implication_is_judged():
    right = r"- $\mathbb P(X\ge Y)=1\implies\mathbb E[X]\ge\mathbb E[Y]$"
    wrong = right.replace("=1", "=0")
    assert effects(reviewed(right, wrong)) == {"introduces an error"}
    assert effects(reviewed(wrong, right)) == {"fixes an error"}


def test_a_hypothesis_that_is_back_in_balance_is_a_fix():
    bounds = (r"R(g)\le4\tau^2+\tau\omega", r"\omega\le3\tau", r"R(g)\ge\omega^2/9", r"R(g)\ge\tau\omega/5")
    right = "".join(f"With high probability, $${each}.$$ " for each in bounds)
    right += r"Suppose $$R(g)+\omega^2+3\omega\tau\le7\tau^2.$$"
    wrong = right.replace(r"7\tau^2", r"7\tau")
    assert "introduces an error" in effects(reviewed(right, wrong))
    assert effects(reviewed(wrong, right)) == {"fixes an error"}
