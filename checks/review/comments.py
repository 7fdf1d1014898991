"""New comments that turn a check off. Each needs a person's eye, so a review shows what it hides."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from checks.checking.cases import Case
from checks.checking.check import with_premises
from checks.checking.following import follow, with_neighbours
from checks.checking.plan import Plan, make_plan
from checks.checking.verdicts import judge_cases
from checks.documents.model import Directive, Document, Formula
from checks.language.tokens import spelling
from checks.options import Options
from checks.results import Entry
from checks.review.effects import UNJUDGED
from checks.review.strength import UNKNOWN


def _silencers(document: Document) -> Iterator[tuple[object, Directive]]:
    """Each with what tells it from the others: its names, or the formula that it is about."""
    pieces = [piece for block in document.blocks for piece in block.pieces]
    for k, piece in enumerate(pieces):
        if isinstance(piece, Directive) and piece.verb in ("accept", "drop"):
            yield from (((piece.verb, name), piece) for name in piece.argument.replace(",", " ").split())
        elif isinstance(piece, Directive) and piece.verb == "ignore":
            yield next((spelling(each.latex) for each in pieces[k:] if isinstance(each, Formula)), ()), piece


def _without(document: Document, comment: Directive) -> Document:
    blocks = (replace(block, pieces=tuple(p for p in block.pieces if p is not comment)) for block in document.blocks)
    return replace(document, blocks=tuple(blocks))


def _hidden(plan: Plan, comment: Directive, options: Options) -> list[str]:
    """What becomes of the assertions that are judged otherwise, or only, without the comment."""
    bare = make_plan(_without(plan.document, comment), options)

    def seen(case: Case) -> tuple[object, ...]:
        return case.claim or (case.entry.line, case.entry.column), case.problem is None

    known, shown = set(map(seen, plan.cases)), {link.place for link in plan.links}
    cases = [case for case in bare.cases if seen(case) not in known]
    links = [link for link in bare.links if link.place not in shown]
    judge_cases([with_premises(bare.cases, {case.entry.id for case in cases})], options)
    follow([bare], [with_neighbours(bare.links, links)], options)
    told = [(case.entry, case.entry.message.partition("; ")[0]) for case in cases]
    lines = [f"{entry.id}, which is {entry.verdict}{f' ({why})' if why else ''}" for entry, why in told]
    return lines + [f"{each.link.text} ({each.state})" for each in bare.judged if each.link in links]


def new_silencers(old: Document, plan: Plan, options: Options) -> Iterator[Entry]:
    """`plan` is that of the new text."""
    had, added = Counter(key for key, _ in _silencers(old)), list[Directive]()
    for key, comment in _silencers(plan.document):
        had[key] -= 1
        added += [comment] if had[key] < 0 and comment not in added else []
    for comment in added:
        hidden, place = _hidden(plan, comment, options), comment.place
        more = f"; and {len(hidden) - 6} more" if len(hidden) > 6 else ""
        entry = Entry(f"comment-{place.line}", "undecided", place.file, place.line, place.column)
        entry.formula = f"lemmacheck: {comment.verb} {comment.argument}".strip()
        entry.message = (
            f"this new comment needs a person's eye. It hides {'; '.join(hidden[:6]) or 'nothing yet'}{more}"
        )
        entry.change, entry.effect, entry.title = UNKNOWN, UNJUDGED, plan.document.title_at(place)
        yield entry
