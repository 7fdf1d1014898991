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
