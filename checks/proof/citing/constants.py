"""Unspecified constants. One may depend on the symbol in its subscript, and on nothing else but other constants."""

from collections.abc import Mapping, Sequence

from checks.language.statement import Statement
from checks.language.tree import Node, substitute, sym
from checks.proof.algebra.terms import Untranslatable
from checks.proof.steps import Premise


def settled(
    statement: Statement, premises: Sequence[Premise], choices: Mapping[str, Node]
) -> tuple[list[str], set[str]]:
    """The constants that are just some positive number, and the symbols that they depend on.

    Those are the constants of the premises, and those of the statement that get no value.
    """
    owners: dict[str, tuple[Statement, Node | None]] = {}
    for premise in premises:
        for name in premise.statement.constants:
            value, argument = premise.values.get(name, sym(name)), _argument(name, premise.statement)
            owner = premise.statement, argument and substitute(argument, premise.values)
            taken = value.text in statement.free and (value.text not in statement.constants or value.text in choices)
            if value.op != "sym" or taken or owners.setdefault(value.text, owner) != owner:
                raise Untranslatable(f"the constant {name} of {premise.name} needs a name of its own in `values`")
    needs = {name: argument.free if argument else frozenset() for name, (_, argument) in owners.items()}
    names = [*owners, *(name for name in statement.constants if name not in choices)]
    for name in dict.fromkeys([*choices, *statement.constants]):
        value, argument = choices.get(name, sym(name)), _argument(name, statement)
        used = value.free.difference(names).union(*(needs.get(other, ()) for other in value.free))
        if name not in statement.constants or not used <= (argument.free if argument else set()):
            raise Untranslatable(f"{name} is not a constant, or its value depends on more than other constants")
    return names, set().union(*needs.values())


def _argument(constant: str, statement: Statement) -> Node | None:
    """The symbol that the constant depends on: C, for the constant c_C of a statement about C."""
    subscript = constant.partition("_")[2].strip("{}'")
    return sym(subscript) if subscript in statement.free - set(statement.constants) else None


def borrowed(statement: Statement, premises: Sequence[Premise]) -> dict[str, str]:
    """The constants that only premises have, each with the name of the first of them."""
    found: dict[str, str] = {}
    for premise in premises:
        for constant in premise.statement.constants:
            found.setdefault(premise.values.get(constant, sym(constant)).text, premise.name)
    return {name: owner for name, owner in found.items() if name and name not in statement.constants}
