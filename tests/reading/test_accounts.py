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


def test_a_mended_sum_is_grouped_by_brackets_that_show(suspect):
    found = suspect(r"We find $$F=k\left(c-y^Ty+b^2\right).$$ So we get $$F=k\left(y^Ty+b^2\right)+kc.$$")
    assert found["repair"] == r"F = k(-y^\top y+b^2)+kc"


def test_a_side_that_comes_from_another_line_is_said_to(suspect):
    found = suspect(r"We find $$F(a,b)=(a+b)^2-b^2.$$ Expanding, we get $$F(a,b)=a^2-2ab.$$")
    assert found["witness"]["worked"][0]["text"] == "the left side is what the other line gives for $F(a,b)$"


def test_a_derivative_and_a_short_sum_are_opened(suspect):
    assert "= 3x² " in steps(suspect(r"Then $$\frac{d}{dx}x^3=2x^2.$$"))["left"][0]
    found = suspect(r"Then $$\sum_{i=1}^n(x_i-m)^2=\sum_{i=1}^n(x_i^2+2x_im+m^2).$$")
    assert "+" in steps(found)["left"][0].partition(" = ")[2]
