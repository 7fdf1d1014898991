import pytest

from checks.errors import ReadError
from checks.language.facts import Fact, mentions
from checks.language.notation import Type, function
from checks.language.parser import parse
from checks.language.printer import latex
from checks.language.scope import Origin, Scope
from checks.language.tree import node, sym

NOTATION = {"f": function(), "v": Type("vector", (sym("n"),)), "X": Type("real", random=True)}


def scope_of(*texts):
    """`:=` defines, and each text's place is its position."""
    scope = Scope().declare(NOTATION)
    for place, text in enumerate(texts):
        add = scope.define_by if ":=" in text else scope.assume
        scope = add(parse(text, NOTATION), Origin(place=place))
    return scope


def gathered(scope, conclusion):
    statement = scope.gather(parse(conclusion, NOTATION)).statement
    return latex(statement.conclusion), [latex(each) for each in statement.hypotheses]


@pytest.mark.parametrize(
    ("texts", "term", "written"),
    [
        (["z:=y^2", "y:=x+1"], r"\int_0^1z\,dx", r"\int_0^1(x+1)^2\,dx"),
        (["y:=x^2"], r"\int_0^y y\,dy", r"\int_0^{x^2}y\,dy"),
        (["f(x):=x^n"], r"\lim_{n\to\infty}f(t)", r"\lim_{n\to\infty}t^n"),
        ([r"f(t):=\sum_{k=1}^3kt"], "f(k)", r"\sum_{k'=1}^3k'k"),
        (["p:=e^z", "z:=wx"], r"\frac{d}{dw}p", r"\frac{d}{dw}e^{wx}"),
        (["p:=e^z", "z:=wx"], r"\frac{d}{dz}p", r"(z\mapsto e^z)'(wx)"),
        (["m:=2t", "z:=m+1"], r"\sup_mz", r"\sup_m(m+1)"),
        (["s^2:=a+b"], "s^2", "a+b"),
    ],
)
def test_a_definition_follows_what_binds_its_symbols(texts, term, written):
    assert scope_of(*texts).written_out(parse(term, NOTATION)) == parse(written)


def test_a_new_definition_hides_the_old_one_but_not_from_what_used_it():
    outer = scope_of("a:=x", "b:=2a", "a>0")
    inner = outer.define_by(parse("a=a+1"), Origin(place="later"))
    assert gathered(inner, "a<b") == ("x+1<2x", ["x>0"])
    assert gathered(outer, "a<b") == ("x<2x", ["x>0"])
    assert {fact.origin.place for fact in inner.gather(parse("a<b")).facts} == {0, 1, 2, "later"}


def test_a_letter_can_be_made_free_again():
    scope = scope_of("b:=2a", "c:=b+1", "a>0", "c<y", "y<1")
    assert gathered(scope.undefine(["b"]), "c>0") == ("b+1>0", ["b+1<y", "y<1"])


def test_only_connected_hypotheses_are_taken():
    scope = scope_of("a<b", "b<c", "u>0", r"X\sim N(a,1)", r"v\in\mathbb R^n", r"n\ge2")
    assert gathered(scope, "a<1")[1] == ["a<b", "b<c"]
    assert gathered(scope, "E[X]<1")[1] == ["a<b", "b<c", r"X\sim\mathcal N(a,1)"]
    assert gathered(scope, "n>1")[1] == [r"n\ge2"]
    assert gathered(scope, r"\|v\|>0")[1] == [r"v\in\mathbb R^n", r"n\ge2"]


def test_closing_tells_what_was_implied_and_what_was_guessed():
    scope = scope_of(r"X\sim\mathrm{Exp}(r)").declare({"u": Type("integer")}, Origin("guessed"))
    closure = scope.close(parse(r"E[X]>\bar v+u", scope.notation))
    assert "r>0" in [latex(fact.body) for fact in closure.facts if fact.origin.how == "implied"]
    assert {fact.head.text for fact in closure.guesses} == {"u", r"\overline v"}


def test_a_faulty_definition_spoils_only_what_reaches_it():
    scope = scope_of("a:=b+1", "b:=a+1", "c:=2")
    assert gathered(scope, "c>1") == ("2>1", [])
    with pytest.raises(ReadError, match="`a` is defined by itself, through `b`"):
        gathered(scope, "a>1")


@pytest.mark.parametrize("copies", [1, 2])
def test_a_long_chain_of_definitions_is_refused(copies):
    scope = Scope()
    for k in range(500):
        scope = scope.define(f"a{k}", node("exp" if copies == 1 else "add", *[sym(f"a{k + 1}")] * copies))
    assert scope.written_out(sym("a495")).free == {"a500"}
    with pytest.raises(ReadError, match="too large"):
        scope.written_out(sym("a0"))


def said(kind, head, body, step, **others):
    return Fact(kind, parse(head), parse(body), origin=Origin(place=step), step=step, **others)


def test_what_a_document_says_can_be_closed_into_a_statement():
    facts = [said("definition", "y", "2x", 1), said("condition", "x>0", "x>0", 2), said("definition", "y", "3x", 3)]
    scope = Scope().knowing(facts)
    assert gathered(scope, "y>x") == ("3x>x", ["x>0"])
    assert scope.bearing(mentions(parse("y>x")), ("definition",)) == (facts[2],)
    assert scope.bearing(mentions(parse("y>x")), ("definition",), first=True) == (facts[0],)


def test_running_text_recalls_its_latest_relations_and_nothing_loose():
    facts = [said("premise", f"x>{k}", f"x>{k}", k, loose=k == 3) for k in range(4)]
    scope = Scope(recalls=2).knowing(facts)
    assert gathered(scope, "x>5")[1] == ["x>1", "x>2"]
    assert gathered(scope.loosened(), "x>5")[1] == ["x>2", "x>3"]
    assert len(Scope().knowing(facts).relations) == 3
