"""The relations that an author has added to a catalogue's text, each with what its own sentences suppose."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from checks.catalogue.binding import Binding
from checks.catalogue.claims import NamedClass
from checks.catalogue.clauses import Clause, ClausePart
from checks.catalogue.passages import Part, PassageWord
from checks.catalogue.phrases import Phrasing, glossary
from checks.catalogue.renaming import units
from checks.language import names
from checks.language.parser import is_relation
from checks.language.tokens import spelling

_SUPPOSING = ("let", "if", "where", "for", "unless")
_DOING_WITHOUT = (
    "rider:waived",
    "rider:general",
    "rider:also",
    "rider:maybe",
    "rider:always",
    "rider:any",
    "marked:not",
)
_RANDOM = ("term:probability", "term:event", "term:order", "rider:approximately", "marked:universal", "rider:false")
_SIGNS = {"le": r"\le", "ge": r"\ge", "lt": "<", "gt": ">"}
# How many clauses before an assertion may hold its hypotheses.
_REACH = 40
_NOUN_PHRASE = frozenset(
    "a an the that now also further some fixed real number parameter level index pair two case".split()  # noqa: SIM905
)
_CLASS, _OF_SETS = r"\mathcal", ("convex", "star-shaped", "symmetric", "closed", "compact", "bounded", "contains-zero")
_HAT = re.compile(r"\\(?:wide)?(?:hat|tilde)")


@dataclass
class Remark:
    """An assertion, as `statement`, and the hypotheses that its comment or its sentences have `given`.

    cited     the places that its sentences name, such as "theorem 5"
    recalled  the labels of the catalogue's formulas that they repeat
    unread    words that may state a condition, or deny the assertion
    ranging   the symbols that they put "every" before
    wary      whether they say that it holds without something
    about     the catalogue's class that they, or its heading, name
    """

    part: Part
    statement: str
    given: list[str] = field(default_factory=list)
    cited: set[str] = field(default_factory=set)
    recalled: set[str] = field(default_factory=set)
    unread: list[str] = field(default_factory=list)
    ranging: set[str] = field(default_factory=set)
    wary: bool = False
    about: NamedClass | None = None


def _is_supposed(clause: Clause, token: ClausePart) -> bool:
    """Whether the relation is a hypothesis or a definition: no verb of its own may part it from its cue."""
    part, before = token.part, clause.tokens[: clause.tokens.index(token)]
    assert part is not None
    if ":=" in part.latex or (part.start and part.latex.lstrip().startswith((r"\forall", "(", r"\text"))):
        return True
    for each in reversed(before):
        if each.sense == "rider:some":
            return declares(part)
        if each.written in ("set", "model") or each.sense == "cue:every":
            return not part.formula.display or each.written == "set"
        if each.kind == "cue" and each.name in _SUPPOSING:
            return each.name in ("let", "if") or not part.formula.display
        listing = each.sense == "cue:and" or (each.kind == "comma" and token.cue == "let")
        if not (listing or each.part or each.kind in ("name", "property") or each.written in _NOUN_PHRASE):
            return False
    return False


def declares(part: Part) -> bool:
    """Whether the relation only gives one symbol a value or a range."""
    symbols = units(part.latex)
    return symbols[1:2] in (["="], [":"], [r"\in"], [r"\sim"]) or len(_symbols([part.latex])) == 1 or len(symbols) == 3


def _minimisers(phrasing: Phrasing) -> Iterator[tuple[str, list[ClausePart]]]:
    r"""Definitions such as "let $\hat\beta$ minimise ...", in which the letter under the hat runs."""
    found = phrasing.units
    for k in range(1, len(found) - 1):
        subject = next((unit for unit in reversed(found[:k]) if unit.letter != "="), found[k])
        symbol, objective = subject.tokens[0].part, found[k + 1].tokens[0].part
        if found[k].tokens[0].sense == "term:minimum" and symbol and objective and not objective.relation:
            letter = _HAT.sub("", symbol.latex).strip(" {}")
            if _HAT.search(symbol.latex) and letter in units(objective.latex):
                body = objective.latex.rstrip(" .,;")
                yield rf"{symbol.latex}=\operatorname{{argmin}}_{{{letter}}}\left({body}\right)", found[k].tokens


def _properties(phrasing: Phrasing, context: Sequence[Clause]) -> Iterator[tuple[str, list[ClausePart]]]:
    """What the words say of a class. "It" is the last class that was named."""
    earlier = context[: context.index(phrasing.clause)]
    last = [
        part.latex for clause in earlier for part in clause.parts if part.latex.startswith(_CLASS) and not part.relation
    ]
    denied = any(token.sense in ("marked:not", "rider:waived") for token in phrasing.clause.tokens)
    for run in (run for run in phrasing.clause.runs() if not (run[0].compares or denied)):
        subject, before = phrasing.subject(run), phrasing.clause.tokens[: phrasing.clause.tokens.index(run[0])]
        things = (
            last[-1:] if [each.written for each in before[-2:]] == ["it", "is"] else subject.formulas if subject else ()
        )
        if (
            things
            and things[0].startswith(_CLASS)
            and (subject is None or subject.tokens[0] not in before[:-3] or before[-1].sense == "cue:be")
        ):
            yield from (
                (rf"\operatorname{{{token.name}}}({things[0]})", [token]) for token in run if token.name in _OF_SETS
            )


def _conditions(phrasing: Phrasing, part: Part) -> Iterator[tuple[str, list[ClausePart]]]:
    """The glossary's relations that the clause supposes by name, as in "every admissible radius"."""
    tokens, symbols = phrasing.clause.tokens, _symbols([part.latex])
    for unit in (unit for unit in phrasing.units if not unit.tokens[0].part):
        relations = [each for each in unit.formulas if is_relation(each)]
        if relations and (
            unit.tokens[0].cue in _SUPPOSING or tokens[tokens.index(unit.tokens[0]) - 1].sense == "cue:every"
        ):
            yield max(relations, key=lambda each: len(_symbols([each]) & symbols)), unit.tokens


def _chance(clause: Clause) -> tuple[str, list[ClausePart]]:
    """The bound in "with probability at least ...", with its sign."""
    tokens = [token for token in clause.tokens if token.content or token.part]
    for word, side, bound in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if word.sense == "term:probability" and side.compares and bound.part and not bound.part.relation:
            return f"{_SIGNS[side.name]} {bound.part.latex}", [word, side, bound]
    return "", []


def _unread(clause: Clause, read: set[ClausePart], *, own: bool) -> Iterator[ClausePart]:
    """In the assertion's `own` sentence any property may be a condition. Elsewhere it takes a cue."""
    for k, token in enumerate(clause.tokens):
        phrase = takewhile(lambda each: each.kind != "comma", clause.tokens[k:])
        # A mere name says nothing, unless it is all that something is said to be: "the truth is constant".
        predicate = token.sense == "name:constant" and k > 0 and clause.tokens[k - 1].sense == "cue:be"
        idle = (token.kind == "name" and not predicate) or token.sense == "rider:some"
        if not token.content or idle or token in read or any(t.sense == "rider:waived" for t in phrase):
            continue
        # After "for", "every" or "a", a word can narrow only the noun phrase that it is in.
        before = [each.sense if each.kind == "cue" else each.written for each in clause.tokens[max(0, k - 3) : k]]
        narrowing = "cue:for" in before or "cue:every" in before[-2:] or before[-1:] in (["a"], ["an"])
        supposed = token.cue in ("let", "if", "where", "unless") or (own and narrowing)
        idle = token.compares and not any(each.part or each.kind == "term" for each in clause.tokens[k + 1 : k + 2])
        telling = (token.kind == "property" and not idle) or token.sense in (*_RANDOM, "marked:not", "rider:or")
        if (supposed and not token.sense.startswith(_DOING_WITHOUT)) or (own and telling):
            yield token


def _symbols(texts: Sequence[str]) -> set[str]:
    return {
        " ".join(spelling(unit)) for text in texts for unit in units(text) if any(map(names.is_letter, spelling(unit)))
    }


def _name_class(remark: Remark, binding: Binding, context: Sequence[Clause]) -> None:
    """The first of the catalogue's classes that it names takes the place of the words and the formula for that."""
    said = (" ".join(t.part.tokens) if t.part else t.written for clause in context for t in clause.tokens)
    text = " ".join([binding.document.title_at(remark.part.place).lower(), *said])
    if about := next((each for each in binding.catalogue.classes if re.search(each.words, text)), None):
        defining = {
            each for each in remark.given if re.fullmatch(about.formula, " ".join(spelling(each.rstrip(" .,;"))))
        }
        remark.given = [*(each for each in remark.given if each not in defining), about.says]
        remark.unread = [word for word in remark.unread if word not in about.known.split()]
        remark.about = about


def _remark(binding: Binding, part: Part, context: Sequence[Clause], home: Clause) -> Remark:
    remark, read, chance = Remark(part, part.latex), set[ClausePart](), ""
    ours = {own.tokens: label for label, own in binding.own.parts.items() if own.relation and own.tokens[5:]}
    for clause in context:
        phrasing = Phrasing(clause, glossary(binding.catalogue))
        for token, other in ((token, token.part) for token in clause.tokens if token.part and token.part.relation):
            label = ours.get(spelling(other.latex.rstrip(" .,;")))
            remark.recalled.update(filter(None, [label]))
            if other is not part and _is_supposed(clause, token):
                remark.given.append(other.latex)
        for stated in phrasing.relations(_symbols([part.latex])):
            if stated.tokens[0].cue in _SUPPOSING:
                remark.given.append(stated.latex)
                read.update(stated.tokens)
        for definition, tokens in _minimisers(phrasing):
            remark.given.append(definition)
            read.update(tokens)
        for hypothesis, tokens in (*_properties(phrasing, context), *_conditions(phrasing, part)):
            remark.given.append(hypothesis)
            read.update(tokens)
        if clause.sentence == home.sentence:
            bound, tokens = _chance(clause)
            chance, read = chance or bound, read | set(tokens)
        remark.ranging |= clause.ranging
        references = (item for item in clause.items if isinstance(item, PassageWord) and item.kind == "reference")
        remark.cited |= {item.text.lower() for item in references}
        remark.unread += [token.written for token in _unread(clause, read, own=clause.sentence == home.sentence)]
        remark.wary |= clause.sentence == home.sentence and any(
            t.sense.startswith(_DOING_WITHOUT) for t in clause.tokens
        )
    _name_class(remark, binding, context)
    if chance:
        remark.statement = rf"P\left({part.latex.rstrip(' .,;')}\right){chance}"
    return remark


def _context(binding: Binding, home: Clause, fresh: set[Clause]) -> list[Clause]:
    """Its sentence, and the new clauses that run up to it in the same block."""
    clauses, document = binding.wording.clauses, binding.document

    def frames(clause: Clause) -> object:
        block = clause.place and document.block_at(clause.place)
        return block and block.path

    def belongs(clause: Clause) -> bool:
        return clause.sentence == home.sentence or (clause in fresh and frames(clause) == frames(home))

    k = clauses.index(home)
    after = takewhile(lambda clause: clause.sentence == home.sentence, clauses[k + 1 :])
    return [*reversed(list(takewhile(belongs, reversed(clauses[max(0, k - _REACH) : k])))), home, *after]


def remarks(binding: Binding) -> tuple[dict[Part, Remark], set[Part]]:
    """The relations that no label accounts for: those that are asserted, and those that are only supposed."""
    wording = binding.wording
    fresh = set(wording.clauses) - set(wording.homes.values()) - wording.unchanged
    found, supposed = {}, set()
    for clause in wording.clauses:
        for token, part in ((token, token.part) for token in clause.tokens if token.part and token.part.relation):
            if part in binding.accounted:
                continue
            # After a mere "with" or "where", a relation that qualifies no other is itself the assertion.
            others = (
                p for each in wording.clauses if each.sentence == clause.sentence for p in each.parts if p is not part
            )
            alone = (
                token.cue not in ("let", "if") and not declares(part) and all(declares(p) for p in others if p.relation)
            )
            if clause in fresh and not (part.directives or alone) and _is_supposed(clause, token):
                supposed.add(part)
            else:
                found[part] = _remark(binding, part, _context(binding, clause, fresh), clause)
                found[part].unread += [part.latex] if token.cue in ("let", "if", "where") else []
    return found, supposed
