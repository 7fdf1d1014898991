"""Limits, approximations and rates. Each has a false twin, which has to give one alarm."""

import pytest

TWINS = {
    "an expansion": (r"We have $$\log(1+u)\approx u-\frac{u^2}2.$$", "}2", "}3"),
    "one of any function": (r"So $$g(u+h)\approx g(u)+hg'(u)+\frac{h^2}2g''(u).$$", r"\frac{h^2}2", "h^2"),
    "one with a remainder": (r"So $$\sqrt{1+h}=1+\frac h2+O(h^2).$$", "h2", "h4"),
    "one about a point": (
        r"Let $g(u,v)=ue^{v}$. Then $$g(u,v)\approx2+(u-2)+2v+(u-2)v+v^2.$$",
        "+v^2",
        "+2v^2",
    ),
    "a balance": (r"Balancing gives $h^2\asymp\frac3{nh^d}$, so that $h\asymp n^{-1/(2+d)}$.", "-1/", "-2/"),
    "limits combine": (
        r"We know $A_n\to a^2$ and $B_n\to 1+a$. Hence $$A_nB_n+A_n\to a^3+2a^2.$$",
        "+2a",
        "-2a",
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_it_holds(states, name):
    assert states(TWINS[name][0])[-1] == "holds"


@pytest.mark.parametrize("name", TWINS)
def test_its_twin_gives_one_alarm(states, name):
    text, old, new = TWINS[name]
    assert text.count(old) == 1
    assert states(text.replace(old, new)).count("suspect") == 1


def test_a_theorem_and_its_proof_give_one_limit(states):
    text = r"**Theorem.** We have $$%sN(0,s^2/a^2).$$" + "\n\n" + r"**Proof.** Hence $$%sN(0,s^2/a%s).$$"
    start = r"\sqrt n(T-m)\overset{d}{\to}"
    assert states(text % (start, start, "^2"))[0] == "holds"
    assert states(text % (start, start, ""))[0] == "suspect"


@pytest.mark.parametrize(
    ("bound", "state"),
    [
        (r"\sqrt{n+d}\lesssim\sqrt n+\sqrt d", "holds"),
        (r"\sqrt{2(n+d)+\log2}\le C(\sqrt n+\sqrt d)", "holds"),
        (r"n+d\lesssim\sqrt n+d", "open"),
        (r"\log n\lesssim1", "open"),
        (r"n^3-n^2\approx n^3", "open"),
    ],
)
def test_a_bound_up_to_a_constant_holds_only_if_the_ratio_is_bounded(states, bound, state):
    assert states(f"We have $${bound}.$$") == [state]


def test_nothing_exact_follows_from_a_limit(states):
    assert states(r"We know $A_n\to a^2$. Hence $$3A_n+1=3a^2+1.$$") == ["open", "fails"]


def test_a_passage_to_the_limit_asserts_nothing(states):
    assert states(r"As the data come in, we have $n\to\infty$.") == []


def test_a_limit_in_n_is_not_judged_at_small_n(states):
    assert "suspect" not in states(r"We know $d/n\to c$. Hence $$\frac{n}{n-d-1}\to\frac1{1-c}.$$")
