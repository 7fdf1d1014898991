"""Instantiates a cited statement: its formulas at the given values, and what its declared types ask of those."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from checks.language.notation import REAL, Notation, Type
from checks.language.statement import Statement
from checks.language.tree import Node, conjuncts, node, num, substitute, sym
from checks.language.typecheck import UNKNOWN
from checks.proof.algebra.terms import ZERO, Combination, Poly, Term, Untranslatable, tree
from checks.proof.steps import Premise
from checks.proof.translation.binding import averaged, differentiates, exposed, instantiate
from checks.proof.translation.derivatives import derivatives
from checks.proof.translation.explicit import explicit
from checks.proof.translation.moments import doubtful, leading
from checks.proof.translation.reader import Reader


def lawful(hypotheses: Sequence[Node]) -> frozenset[str]:
    """The symbols that are given a law."""
    subjects = [part.args[0] for hypothesis in hypotheses for part in hypothesis.walk() if part.op == "sim"]
    while any(subject.op in ("index", "apply", "slice", "given") for subject in subjects):
        subjects = [each.args[0] if each.op in ("index", "apply", "slice", "given") else each for each in subjects]
    return frozenset(subject.text for subject in subjects if subject.op == "sym")


def random_symbols(notation: Notation, hypotheses: Sequence[Node]) -> frozenset[str]:
    return lawful(hypotheses).union(
        name for name, type in notation.items() if type.random or (type.item and type.item.random)
    )


def at(type: Type, values: Mapping[str, Node]) -> Type:
    shape = tuple(substitute(size, values) for size in type.shape)
    return replace(type, shape=shape, item=type.item and at(type.item, values))


def instance(premise: Premise, values: Mapping[str, Node], reader: Reader) -> tuple[list[Node], Node]:
    """The conditions and the conclusion. `values` are explicit trees in the symbols of the proof."""
    statement, table = premise.statement, reader.table
    random = random_symbols(statement.notation, statement.hypotheses)
    before = len(table.types)
    formulas = [part for hypothesis in statement.hypotheses for part in conjuncts(hypothesis)] + [statement.conclusion]
    *hypotheses, conclusion = formulas = [
        explicit(formula, statement.notation, table, statement.hypotheses) for formula in formulas
    ]
    for name in list(table.types)[before:]:
        table.types[name] = at(table.types[name], values)
    free = frozenset().union(*(formula.free for formula in formulas))
    under_mean = frozenset().union(*map(averaged, formulas))
    conditions = []
    for name in sorted(free):
        value, type = values.get(name, sym(name)), statement.notation.get(name, REAL)
        if name in under_mean - random and exposed(value) & table.random:
            raise Untranslatable(f"{name} is constant under P or E, but is given a random value")
        conditions += _typed(name, value, type, values, free, reader)
        conditions += [node("always", c) if name in under_mean else c for c in reader.domain(value)]
    for call in (part for formula in formulas for part in formula.walk() if part.op in ("apply", "index")):
        function = values.get(call.args[0].text, call)
        if function.op == "lambda":
            arguments = (substitute(argument, values) for argument in call.args[1:])
            instantiate(function.args[1], dict(zip(function.bound, arguments, strict=False)), table)
    # In a statement about means and probabilities only, a hypothesis on random symbols is meant for every outcome.
    pathwise = exposed(conclusion) & random
    if any(averaged(formula) for formula in formulas if formula.op != "sim" or formula is conclusion):
        lawless = random - lawful(statement.hypotheses)
        sure = (part for part in hypotheses if not pathwise or exposed(part) & random <= lawless)
        everywhere = {part: node("always", part) for part in sure if exposed(part) & random}
        hypotheses = [everywhere.get(part, part) for part in hypotheses]
    conclusion = substitute(conclusion, values)
    conditions += [substitute(part, values) for part in hypotheses]
    lambdas = [values[name] for name in sorted(free & values.keys()) if values[name].op == "lambda"]
    conditions += _lambdas_defined(lambdas, conclusion, reader)
    return [*conditions, *filter(partial(_is_split, reader), reader.domain(conclusion))], conclusion


def _is_split(reader: Reader, condition: Node) -> bool:
    """A statement vouches for its means and integrals, but not for those of the terms that its values bring in."""
    for quantity in (part.args[0] for part in condition.walk() if part.op == "defined"):
        if quantity.op == "integral" and sum(atom.op == "integral" for atom in reader.number(quantity).atoms) > 1:
            return True
        body = reader.value(quantity.args[0]) if quantity.op == "expect" else ZERO
        if doubtful(reader, body) and leading(reader, body) is None:
            return True
    return False


def _lambdas_defined(lambdas: list[Node], conclusion: Node, reader: Reader) -> list[Node]:
    """A statement takes its functions to be total, so it does not vouch for a lambda where it is undefined.

    It does vouch for its own means and integrals being finite, unless those might be the lambda's.
    """

    def kinds(conditions: Iterable[Node]) -> set[str]:
        return {part.args[0].op for condition in conditions for part in condition.walk() if part.op == "defined"}

    own = [condition for function in lambdas for condition in reader.domain(function.args[1])]
    if differentiates(conclusion) and not all(_is_smooth(function, reader) for function in lambdas):
        return reader.domain(conclusion)
    return [c for c in reader.domain(conclusion) if not kinds([c]) or kinds([c]) & kinds(own)] if own else []


def _is_smooth(function: Node, reader: Reader) -> bool:
    """Whether it has four derivatives everywhere."""
    call = node("apply", node("prime", function, num(4)), *function.args[0].args[:1])
    return len(function.bound) == 1 and bool(derivatives(reader, call)) and not reader.domain(call)


def _typed(
    name: str, value: Node, type: Type, values: Mapping[str, Node], used: frozenset[str], reader: Reader
) -> list[Node]:
    """Conditions under which the value has the type. Only a dimension that the statement mentions is checked."""
    if type.kind in ("function", "family"):
        if value.op == "lambda":
            item = type.item or REAL
            conditions = _typed(name, value.args[1], item, values, used, reader) if item.kind != "function" else []
            return [
                node("forall", value.args[0], node("and"), part) if part.free & set(value.bound) else part
                for part in conditions
            ]
        actual = reader.value(value)
        if isinstance(actual, Combination) and actual.kind == "vector" and type.kind == "family":
            raise Untranslatable(f"{name} is a family; give it a lambda")
        if isinstance(actual, Term) and actual.type.kind in ("function", "family"):
            wanted, found = (type.item or REAL).kind, (actual.type.item or REAL).kind
            if wanted == found or (wanted, found) == ("real", "integer"):
                return []
        raise Untranslatable(f"{name} should be a {type.kind}")
    if value.op == "tuple" and type.random:  # several variables to condition on
        return []
    if value.op == "lambda" and type.kind == "vector":
        return _typed(name, value.args[1], REAL, values, used, reader)
    actual = reader.value(value)
    if isinstance(actual, Poly) and type.kind in ("real", "integer"):
        return [node("in", value, Node("domain", text="Z"))] * (type.kind == "integer")
    if isinstance(actual, Combination) and actual.kind == type.kind:
        sizes = [(size, known) for size, known in zip(type.shape, actual.shape, strict=False) if size != UNKNOWN]
        sizes = [(size, known) for size, known in sizes if size.free <= used]
        if any(known is None for _, known in sizes) and actual.parts:
            raise Untranslatable(f"the size of the value of {name} is not known")
        return [node("eq", substitute(size, values), tree(known)) for size, known in sizes if known is not None]
    if isinstance(actual, Term) and actual.type.kind == type.kind:
        return []
    raise Untranslatable(f"{name} should be {'an' if type.kind == 'integer' else 'a'} {type.kind}")


def with_new_symbols(statement: Statement, premises: Sequence[Premise]) -> dict[str, Type]:
    """The statement's notation, and for each further symbol of a premise the type that it has there."""
    notation = dict(statement.notation)
    for premise in premises:
        for name in sorted(premise.statement.free):
            value = premise.values.get(name, sym(name))
            if value.op == "sym" and value.text not in statement.free:
                notation.setdefault(value.text, at(premise.statement.notation.get(name, REAL), premise.values))
    return notation
