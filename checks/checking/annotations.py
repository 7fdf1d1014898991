"""An author's own relation inside a catalogue's document, judged in each of the scopes that it could stand in."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from checks.catalogue.compile import Compiler
from checks.catalogue.quoting import Unreadable
from checks.catalogue.settings import Placement, Surroundings, inherited, is_plain
from checks.checking.cases import Case, Variant, saved_reading
from checks.errors import ReadError
from checks.language.guesses import Source
from checks.language.printer import latex
from checks.language.statement import Statement
from checks.language.tokens import spelling
from checks.running.tasks import Problem

# How many scopes are tried until one can read the relation, and how many claims lend it their models.
_OWNERS, _LENDERS = 6, 3


def _in_own_symbols(statement: Statement, setting: Placement, compiler: Compiler) -> list[str]:
    """The hypotheses as the document has them, less those that a choice of values has made trivial."""
    stated = compiler.suppositions(setting.scope(compiler))
    said = {tree: words for trees, words in stated if {*trees} <= {*statement.hypotheses} for tree in trees}
    telling = (each for each in statement.hypotheses if each.op not in ("le", "ge") or each.args[0] != each.args[1])
    return list(dict.fromkeys(said.get(each) or latex(each, statement.notation) for each in telling))


def _case(case: Case, statement: Statement, setting: Placement, compiler: Compiler, problem: Problem) -> Case:
    origin = {
        "catalogue": compiler.catalogue.name,
        "reading": saved_reading(compiler, compiler.catalogue.by_id[setting.claim].labels),
        "scope": [setting.claim, setting.depth, list(setting.labels), list(setting.without), setting.pathwise],
        "host": problem.host,
    }
    entry = replace(case.entry, message="", reading=case.text, source=case.entry.source | origin)
    entry.hypotheses, entry.cites, entry.assuming = _in_own_symbols(statement, setting, compiler), [], []

    def close(text: str, given: Sequence[str]) -> Statement:
        return inherited(text, given, setting, compiler)[0]

    context, notation = case.source.context if case.source else (), setting.scope(compiler).notation
    source = Source(case.text, case.entry.source["given"], context, notation, close)
    return Case(entry, problem, text=case.text, source=source)


def _cases(case: Case, setting: Placement, around: Surroundings, source: str) -> Iterator[Case]:
    """One for each set of models. The first is also put to the prover."""
    remark, compiler = around.remark, around.compiler
    pathwise = replace(setting, pathwise=True)
    plain, statement = (inherited(remark.statement, remark.given, each, compiler)[0] for each in (pathwise, setting))
    hosts = [claim.id for claim in islice(around.lenders(statement, setting), _LENDERS)]
    if is_plain(plain):
        statement, setting, hosts = plain, pathwise, []
    for k, host in enumerate(hosts or [""]):
        found = _case(case, statement, setting, compiler, Problem(statement, source, host, annotated=True))
        yield replace(found, steps=None if k else ())


def _doubt(statement: Statement, around: Surroundings, setting: Placement) -> str:
    """Why a failure might be ours. A comment says all that the author assumes."""
    remark = around.remark
    if remark.part.directives:
        return ""
    known = setting.scope(around.compiler).notation
    mentioned = {token for text in remark.given for token in spelling(text)}
    fresh = sorted(
        name for name in statement.conclusion.free if name not in known and not set(spelling(name)) <= mentioned
    )
    assumed = " ".join(latex(each, statement.notation) for each in statement.hypotheses)
    if unread := [word for word in remark.unread if word[:5] not in assumed]:
        return f'"{unread[0]}" in its sentence may be a condition'
    return f"the text does not say what {fresh[0]} is" if fresh else ""


def adopt(case: Case, around: Surroundings, source: str) -> None:
    """Give the case its variants, or else the reason why no scope can read it."""
    remark, errors = around.remark, []
    case.text, case.problem = remark.statement, None
    case.entry.source = {"statement": remark.statement, "given": remark.given}
    for owner in around.owners()[:_OWNERS]:
        surely, at_most = around.settings(owner)
        try:
            narrow, wide = (
                inherited(remark.statement, remark.given, each, around.compiler)[0] for each in (surely, at_most)
            )
            doubt = _doubt(wide, around, at_most)
            variants = [Variant(each, narrow == wide, True, doubt) for each in _cases(case, at_most, around, source)]
            if narrow != wide:
                variants += [Variant(each, True, False) for each in _cases(case, surely, around, source)]
        except (ReadError, Unreadable) as error:
            errors.append(str(error).replace("accept ID", f"accept {owner.id}"))
            continue
        case.variants, case.problem = variants, variants[0].case.problem
        return
    case.entry.message = f"cannot be read: {errors[0]}" if errors else case.entry.message
