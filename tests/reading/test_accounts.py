"""What is said of a suspect."""

import pytest

from checks.output.symbols import readable_prose
from checks.reading.accounts import account
from checks.reading.cases import Worlds
from checks.reading.judging import outcomes


@pytest.fixture
def suspect(read):
    def told(text):
        worlds = Worlds(0)
        (found,) = (account(each, worlds) for each in outcomes(read(text), worlds) if each.state == "suspect")
        return found

    return told


def steps(found):
    return {
        role: [readable_prose(s["text"]) for s in found["witness"]["worked"] if s["role"] == role]
        for role in ("then", "left", "right")
    }


def test_a_sign_is_mended_in_the_authors_spelling(suspect):
    found = suspect(
        r"Then $$(u-\hat v)^\mathrm{T}(u-\hat v)=u^\mathrm{T}u + 2u^\mathrm{T}\hat v + \hat v^\mathrm{T}\hat v.$$"
    )
    assert found["repair"].count(r"^\mathrm{T}") == 4
    assert r"\widehat" not in found["repair"]
    assert any(line.startswith("u-v̂ = (") for line in steps(found)["then"])


def test_a_side_is_worked_from_its_symbols(suspect):
    found = suspect(r"Then $$\frac{(a+b)^2}{b}=\frac{a^2+3ab+b^2}{b}.$$")
    a, b = (found["witness"]["values"][name] for name in "ab")
    assert f"= ({a}+{b})²/{b} " in steps(found)["left"][0]


def test_a_repair_that_copies_a_definition_casts_doubt_on_that_too(suspect):
    defined = r"Define $f(x)=(x+1)^{2b+b}$. Then "
    copied = suspect(defined + r"$$\frac{f(y)}{y+1}=(y+1)^{2a+b}(y+1)^{-1}.$$")
    assert copied["message"].endswith("or else the definition of $f(x)$ should have $2a+b$ for $2b+b$")
    assert "definition" not in suspect(defined + r"$$\frac{f(y)}{y+1}=(y+1)^{2b+b}(y+1)^{-2}.$$")["message"]


SHAPES = r"Let $y,m\in\mathbb R^n$ and let $V$ be a symmetric $n\times n$ matrix. Then $${}=y^TVy-2m^TVy+m^TVm.$$"


def test_a_lost_transpose_is_no_quadratic_form(suspect, states):
    assert states(SHAPES.format("(y-m)^TV(y-m)")) == ["holds"]
    assert "transpose" in suspect(SHAPES.format("(y-m)V(y-m)"))["message"]
    assert "suspect" not in states(SHAPES.format(r"(y-m)\cdot V(y-m)"))


def test_a_witness_has_the_least_dimension_that_shows_the_slip(suspect):
    found = suspect(SHAPES.format("(y+m)^TV(y+m)"))
    assert found["witness"]["values"]["y"].count(",") == 1


def test_iterates_keep_their_notation(suspect):
    found = suspect(r"Then $$(x^{(1)}+x^{(2)})^2=(x^{(1)})^2-2x^{(1)}x^{(2)}+(x^{(2)})^2.$$")
    assert list(found["witness"]["values"]) == ["x^{(1)}", "x^{(2)}"]
