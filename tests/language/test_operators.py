import pytest

from checks.language import meanings, tree
from checks.language.operators import OPERATORS
from checks.language.parser import parse
from checks.language.printer import latex
from checks.language.tree import node, sym
from checks.language.typecheck import type_of

SPELLED = [record for record in OPERATORS.values() if record.spellings]
STATED = [record for record in OPERATORS.values() if record.domain or record.partials or record.definition]


def call(record):
    return node(record.op, *map(sym, "UVW"[: record.arity[0]]))


def test_every_relation_connective_and_binder_has_a_record():
    assert OPERATORS.keys() >= tree.PROPOSITIONS | tree.BINDERS


@pytest.mark.parametrize("record", SPELLED, ids=lambda record: record.op)
def test_each_spelling_and_the_printed_form_call_the_operator(record):
    arguments = latex(node("tuple", *call(record).args))
    assert {parse(token + arguments) for token in record.tokens} == {call(record)}
    assert record.op == "card" or parse(latex(call(record))) == call(record)


@pytest.mark.parametrize("record", STATED, ids=lambda record: record.op)
def test_the_mathematics_of_a_record_is_about_its_arguments(record):
    subject = call(record)
    values = [meanings.written_out(subject), *(meanings.partial(subject, k) for k in range(len(subject.args)))]
    for value in filter(None, values):
        assert value.free <= subject.free
        assert type_of(value, {}).kind in ("real", "integer")
    if condition := meanings.domain(subject):
        assert condition.free <= subject.free
        assert type_of(condition, {}).kind == "boolean"


def test_arguments_are_put_in_at_once():
    assert meanings.written_out(parse("B(y,x)")) == parse(r"\frac{\Gamma(y)\Gamma(x)}{\Gamma(y+x)}")


def test_only_a_condition_that_is_an_event_makes_a_quotient():
    assert meanings.as_quotient(parse("P(X>1|X>0)")) == parse(r"\frac{P(X>1\land X>0)}{P(X>0)}")
    assert meanings.as_quotient(parse("E[X|Y]")) is None
