"""An author's own claim inside a catalogue's document, where it inherits the notation and hypotheses around it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from checks.catalogue.claims import Claim, Scope
from checks.catalogue.compile import Compiler, Unreadable, connected
from checks.checking.cases import Case, saved_reading
from checks.errors import ReadError
from checks.language import names
from checks.language.declarations import names_in
from checks.language.printer import latex
from checks.language.standalone import read_statement
from checks.language.statement import Statement
from checks.language.tokens import spelling
from checks.running.tasks import Problem

# How many claims on either side are asked for their notation and models.
NEIGHBOURS = 12


def inherited(statement: str, given: Sequence[str], scope: Scope, compiler: Compiler) -> Statement:
    """Raises ReadError or Unreadable."""
    read = read_statement(statement, given, scope.notation)
    inner = Scope(scope, {name: kind for name, kind in read.notation.items() if name not in scope.notation})
    conclusion, *own = (compiler.closed(tree, inner) for tree in (read.conclusion, *read.hypotheses))
    hypotheses = connected([conclusion, *own], list(dict.fromkeys([*compiler.hypotheses(scope), *own])))
    return Statement(conclusion, tuple(hypotheses), inner.notation)


def _spoken(texts: Sequence[str]) -> set[str]:
    """The decorated symbols in the formulas, as a scope would declare them. A bare letter could mean anything."""
    found = set()
    for text in texts:
        tokens = spelling(text)
        found |= {rf"\|\cdot\|_{tokens[k + 2]}" for k in range(len(tokens) - 2) if tokens[k : k + 2] == (r"\|", "_")}
        for name, _ in names_in(text):
            found |= {name.whole, name.stem + r"_\cdot"} if name.subscript else {name.stem}
    return {name for name in found if not names.is_letter(name) or name.startswith(r"\math")}


def _scopes(before: Claim, after: Claim | None, texts: Sequence[str]) -> Iterator[tuple[Claim, int]]:
    """The block that the two neighbours share, or a deeper one of either if only that has the symbols in use."""
    spoken = _spoken(texts)
    shared = sum(a is b for a, b in zip(before.scope.lineage(), after.scope.lineage() if after else (), strict=False))
    choices = [
        (-len(spoken & set(scope.notation)), depth, k, claim)
        for k, claim in enumerate(filter(None, (before, after)))
        for depth, scope in enumerate(claim.scope.lineage())
        if depth + 1 >= shared
    ]
    yield from ((claim, depth) for _, depth, _, claim in sorted(choices, key=lambda choice: choice[:3]))


def _lender(statement: Statement, nearby: Sequence[Claim]) -> Claim | None:
    """The nearest claim whose models have every set and function in the statement, if it has any."""
    from checks.search.borrowed import symbols_of

    needed = {
        name
        for name in statement.free
        if name in statement.notation and statement.notation[name].kind in ("set", "function", "family")
    }
    lenders = (claim for claim in nearby if claim.over and needed <= symbols_of(claim.over[0]))
    return next(lenders, None) if needed else None


def adopt(case: Case, before: Sequence[Claim], after: Sequence[Claim], compiler: Compiler, source: str) -> None:
    """Read a standalone case again, in the scope where it stands. The claims are listed from the nearest outwards."""
    statement, given = case.entry.source["statement"], case.entry.source["given"]
    first, second = (before[0], after[0] if after else None) if before else (after[0], None)
    nearby = [claim for pair in zip(before, after, strict=False) for claim in pair] + [*before, *after]
    choices = list(_scopes(first, second, [statement, *given]))
    spoken = _spoken([statement, *given])
    if not spoken <= set(choices[0][0].scope.lineage()[choices[0][1]].notation):
        # The notation may have been set up earlier than the neighbouring claims.
        further = (next(_scopes(claim, None, [statement, *given])) for claim in before)
        choices = sorted(
            [*choices[:1], *further], key=lambda c: -len(spoken & set(c[0].scope.lineage()[c[1]].notation))
        )
    owner, depth = choices[0]
    try:
        read = inherited(statement, given, owner.scope.lineage()[depth], compiler)
    except (ReadError, Unreadable) as error:
        if not spoken.isdisjoint(owner.scope.lineage()[depth].notation):
            case.problem, case.entry.message = None, f"cannot be read: {error}"
        return
    lender = _lender(read, [owner, *nearby[: 2 * NEIGHBOURS]])
    case.problem, case.steps = Problem(read, source, lender.id if lender else "", annotated=True), ()
    reading = saved_reading(compiler, owner.labels)
    origin = {
        "catalogue": compiler.catalogue.name,
        "reading": reading,
        "scope": [owner.id, depth],
        "host": case.problem.host,
    }
    plain = read_statement(statement, given, owner.scope.lineage()[depth].notation)
    case.entry = replace(case.entry, message="", reading=latex(plain.conclusion), source=case.entry.source | origin)
    case.entry.hypotheses = [latex(hypothesis) for hypothesis in read.hypotheses]
