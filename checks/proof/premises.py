"""Instantiates a cited statement: its formulas at the given values, and what its declared types ask of those."""

from collections.abc import Mapping
from dataclasses import replace

from checks.language.notation import REAL, Notation, Type
from checks.language.tree import Node, conjuncts, node, substitute, sym
from checks.language.typecheck import UNKNOWN
from checks.proof.binding import averaged, differentiates, explicit, exposed, instantiate, law_parameters
from checks.proof.formulas import Reader
from checks.proof.steps import Premise
from checks.proof.terms import Combination, Poly, Term, Unsupported, tree


def random_symbols(notation: Notation, hypotheses: tuple[Node, ...]) -> frozenset[str]:
    declared = {name for name, type in notation.items() if type.random or (type.item and type.item.random)}
    subjects = [part.args[0] for hypothesis in hypotheses for part in hypothesis.walk() if part.op == "sim"]
    heads = [subject.args[0] if subject.op in ("index", "apply") else subject for subject in subjects]
    return frozenset(declared.union(head.text for head in heads if head.op == "sym"))


def at(type: Type, values: Mapping[str, Node]) -> Type:
    shape = tuple(substitute(size, values) for size in type.shape)
    return replace(type, shape=shape, item=type.item and at(type.item, values))


def instance(premise: Premise, values: Mapping[str, Node], reader: Reader) -> tuple[list[Node], Node]:
    """The conditions and the conclusion. `values` are explicit trees in the symbols of the proof."""
    statement, table = premise.statement, reader.table
    random = random_symbols(statement.notation, statement.hypotheses)
    before = len(table.types)
    laws = law_parameters(statement.hypotheses)
    formulas = [part for hypothesis in statement.hypotheses for part in conjuncts(hypothesis)] + [statement.conclusion]
    *hypotheses, conclusion = formulas = [explicit(formula, statement.notation, table, laws) for formula in formulas]
    for name in list(table.types)[before:]:
        table.types[name] = at(table.types[name], values)
    free = frozenset().union(*(formula.free for formula in formulas))
    under_mean = frozenset().union(*map(averaged, formulas))
    conditions = []
    for name in sorted(free):
        value, type = values.get(name, sym(name)), statement.notation.get(name, REAL)
        if name in under_mean - random and exposed(value) & table.random:
            raise Unsupported(f"{name} is constant under P or E, but is given a random value")
        conditions += _typed(name, value, type, values, free, reader)
        conditions += [node("always", c) if name in under_mean else c for c in reader.domain(value)]
    for call in (part for formula in formulas for part in formula.walk() if part.op in ("apply", "index")):
        function = values.get(call.args[0].text, call)
        if function.op == "lambda":
            arguments = (substitute(argument, values) for argument in call.args[1:])
            instantiate(function.args[1], dict(zip(function.bound, arguments, strict=False)), table)
    # Symbols with laws of their own may be meant as independent, so they have to remain separate symbols.
    subjects = [substitute(part.args[0], values) for part in hypotheses if part.op == "sim"]
    if len(subjects) > 1 and len({subject for subject in subjects if subject.op == "sym"}) < len(subjects):
        raise Unsupported("its random symbols are not given separate symbols")
    # In a statement about means and probabilities only, a hypothesis on random symbols is meant for every outcome.
    if not exposed(conclusion) & random and any(averaged(f) for f in formulas if f.op != "sim" or f is conclusion):
        hypotheses = [node("always", part) if exposed(part) & random else part for part in hypotheses]
    conclusion = substitute(conclusion, values)
    conditions += [substitute(part, values) for part in hypotheses]
    lambdas = [values[name] for name in sorted(free & values.keys()) if values[name].op == "lambda"]
    return [*conditions, *_lambdas_defined(lambdas, conclusion, reader)], conclusion


def _lambdas_defined(lambdas: list[Node], conclusion: Node, reader: Reader) -> list[Node]:
    """A statement takes its functions to be total, so it does not vouch for a lambda where it is undefined.

    It does vouch for its own means and integrals being finite, unless those might be the lambda's.
    """
    own = [condition for function in lambdas for condition in reader.domain(function.args[1])]
    if differentiates(conclusion) or any(part.op == "defined" for condition in own for part in condition.walk()):
        return reader.domain(conclusion)
    needed = reader.domain(conclusion) if own else []
    return [condition for condition in needed if all(part.op != "defined" for part in condition.walk())]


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
            raise Unsupported(f"{name} is a family; give it a lambda")
        if isinstance(actual, Term) and actual.type.kind in ("function", "family"):
            wanted, found = (type.item or REAL).kind, (actual.type.item or REAL).kind
            if wanted == found or (wanted, found) == ("real", "integer"):
                return []
        raise Unsupported(f"{name} should be a {type.kind}")
    if value.op == "lambda" and type.kind == "vector":
        return _typed(name, value.args[1], REAL, values, used, reader)
    actual = reader.value(value)
    if isinstance(actual, Poly) and type.kind in ("real", "integer"):
        return [node("in", value, Node("domain", text="Z"))] * (type.kind == "integer")
    if isinstance(actual, Combination) and actual.kind == type.kind:
        sizes = [(size, known) for size, known in zip(type.shape, actual.shape, strict=False) if size != UNKNOWN]
        sizes = [(size, known) for size, known in sizes if size.free <= used]
        if any(known is None for _, known in sizes) and actual.parts:
            raise Unsupported(f"the size of the value of {name} is not known")
        return [node("eq", substitute(size, values), tree(known)) for size, known in sizes if known is not None]
    if isinstance(actual, Term) and actual.type.kind == type.kind:
        return []
    raise Unsupported(f"{name} should be {'an' if type.kind == 'integer' else 'a'} {type.kind}")
