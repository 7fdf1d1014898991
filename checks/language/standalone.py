"""A statement and its hypotheses, read with no document: the hypotheses declare the types."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from checks.errors import ReadError
from checks.language import names
from checks.language.ambiguities import refuse_ambiguous
from checks.language.closing.finishing import checked
from checks.language.closing.rates import with_rates
from checks.language.definitions import AT_A_POINT, about, defined, definition, jointly, owners, usual
from checks.language.hypotheses import opened
from checks.language.inference import read, types_from_use
from checks.language.lists import within_lists
from checks.language.notation import Notation
from checks.language.parser.cursor import MAX_LENGTH, limited_tokens
from checks.language.printer import latex
from checks.language.prose import unplaced
from checks.language.scope import Closure, Origin, Scope
from checks.language.shorthands import written_out
from checks.language.statement import Statement
from checks.language.tree import Node, conjuncts, node
from checks.language.writing import Unfolder

MAX_HYPOTHESES = 100


def read_statement(statement: str, given: Sequence[str], notation: Notation | None = None) -> Statement:
    """Definitions of functions, sequences and random variables are written into the formulas that use them.

    An error in a hypothesis quotes it and has the span (0, 0), so a span always points into `statement`.
    """
    return read_closure(statement, given, notation).statement


def read_closure(statement: str, given: Sequence[str], notation: Notation | None = None) -> Closure:
    """The statement, with the origin of all that it was read through."""
    inherited = notation or {}
    texts = _within_limits(statement, given)
    own = {name: kind for text in texts for name, kind in defined(text, set()).items()}
    texts += usual([statement, *texts], {**own, **inherited})
    aliases = {letter: owner for letter, owner in owners([statement, *texts]).items() if letter not in inherited}
    inferred, guessed = types_from_use(texts, [statement], inherited, aliases)
    types = {**inferred, **inherited}
    conclusion = read(statement, types, aliases)
    hypotheses: list[Node] = []
    for text in texts:
        with about(text):
            hypotheses += map(unplaced, conjuncts(checked(read(text, types, aliases), types)))
    refuse_ambiguous([statement, *texts], types, conclusion)
    arbitrary = {name: kind for name, kind in inferred.items() if name not in own and name not in inherited}
    trees, lengths = within_lists([statement, *texts], jointly([conclusion, *hypotheses], types), arbitrary)
    (conclusion, *hypotheses), types = trees, {**types, **lengths, **inherited}
    conclusion, hypotheses = with_rates(*opened(conclusion, hypotheses, statement), types)
    scope = Scope().declare(types).declare({name: types[name] for name in guessed}, Origin("guessed"))
    for hypothesis, name, value in list(_definitions(conclusion, hypotheses, types, inherited)):
        if name in scope.definitions:
            with about(latex(hypothesis)):
                raise ReadError(f"`{name}` seems to be defined twice; write one of them out")
        scope = scope.define(name, value)
        hypotheses.remove(hypothesis)
    return scope.close(conclusion, hypotheses, given=inherited)


def _within_limits(statement: str, given: Sequence[str]) -> list[str]:
    if len(given) > MAX_HYPOTHESES or sum(map(len, given)) > 2 * MAX_LENGTH:
        raise ReadError(f"the hypotheses may number {MAX_HYPOTHESES} and hold {2 * MAX_LENGTH} characters in all")
    limited_tokens(statement)
    for text in given:
        with about(text):
            limited_tokens(text)
    return [text for hypothesis in given if hypothesis.strip() for text in written_out(hypothesis)]


def _definitions(
    conclusion: Node, hypotheses: Sequence[Node], types: Notation, inherited: Notation
) -> Iterator[tuple[Node, str, Node]]:
    r"""The hypotheses to write in. Other equations stay, so that a witness shows the values of their symbols.

    `y=x^2` is written in if x runs around y, as in `\int_0^1y\,dx`, or around a variable with y in its law.
    """
    laws = {name: tree for tree in hypotheses if (name := _subject_of_law(tree))}
    found = {tree: pair for tree in hypotheses if (pair := definition(tree, types)) and pair[0] not in laws}
    for tree in (tree for tree in hypotheses if tree.op == "eq" and tree.args[0].op == "apply" and tree not in found):
        head, *points = tree.args[0].args
        elsewhere = conclusion.free.union(tree.args[1].free, *(each.free for each in hypotheses if each is not tree))
        free = all(names.is_letter(each.text) and each.text not in elsewhere for each in points)
        if free and head.op == "sym" and tree.text != AT_A_POINT:
            found[tree] = head.text, node("lambda", node("tuple", *points), tree.args[1])  # a constant function
    plain = {
        tree: (tree.args[0].text, tree.args[1])
        for tree in hypotheses
        if tree.op == "eq" and tree.args[0].op == "sym" and tree.args[0].text not in {*tree.args[1].free, *laws}
    }
    values = dict([*found.values(), *plain.values()])
    writer, moved = Unfolder(values | laws), set[str]()
    for part in (part for tree in (conclusion, *hypotheses) for part in tree.walk()):
        running = set(part.args[1].free if part.op == "derivative" else part.bound)
        inside = {each for name in part.free - running for each in writer.mentions(name)} if running else set()
        moved |= {name for name in inside - running if running & writer.mentions(name)}
    found |= {tree: pair for tree, pair in plain.items() if pair[0] in moved}
    yield from ((tree, name, value) for tree, (name, value) in found.items() if name not in inherited)


def _subject_of_law(hypothesis: Node) -> str:
    subject = hypothesis.args[0] if hypothesis.op == "sim" else hypothesis
    return (subject.args[0] if subject.op == "index" else subject).text if hypothesis.op == "sim" else ""
