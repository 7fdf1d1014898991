"""Reading an added remark in one of a catalogue's scopes, and finding the scopes that it could stand in."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from checks.catalogue.binding import Binding
from checks.catalogue.claims import Claim, Define, Scope, labels_in
from checks.catalogue.compile import Compiler, assumed, bearing_on, labels_of, written
from checks.catalogue.remarks import Remark
from checks.catalogue.renaming import units
from checks.documents.model import Document, Frame, Place
from checks.errors import ReadError
from checks.language import names
from checks.language import scope as language
from checks.language.declarations import names_in
from checks.language.notation import BOOLEAN, INTEGER, REAL, Notation, Type, function
from checks.language.standalone import read_statement
from checks.language.statement import Statement
from checks.language.tokens import spelling
from checks.language.tree import Node, conjunction, node, num, sym

_AVERAGES = ("prob", "expect", "var", "cov")
_REALS = node("domain", text="R")
# A hypothesis that this share of the claims have is one of the whole text.
_STANDING = 0.25
_RANGE = re.compile(r".*(?:>|\\ge)0|.*\\in[(\[][\d./]+,[\d./]+[)\]]|0<[^<]+<[\d./]+|.*\\in\\mathbb ?[RNZ]")


@dataclass(frozen=True)
class Placement:
    """The scope at `depth` in a claim's context. `labels` has those of its own templates that count as well.

    The hypotheses at the labels `without` are left out. In a `pathwise` one, the noise is any vector.
    """

    claim: str
    depth: int
    labels: Sequence[str] = ()
    without: Sequence[str] = ()
    pathwise: bool = False

    def scope(self, compiler: Compiler) -> Scope:
        claim = compiler.catalogue.by_id[self.claim]

        def kept(template: str | Define) -> bool:
            return bool(labels_in(template)) and set(labels_in(template)) <= set(self.labels)

        outer = claim.context.lineage()[self.depth]
        predicates = {each.predicate: function(BOOLEAN) for each in compiler.catalogue.classes}
        return Scope(outer, predicates, define=[*filter(kept, claim.define)], given=[*filter(kept, claim.given)])


def letter(name: str) -> str:
    return next((token for token in spelling(name) if names.is_letter(token)), "")


def _inherited_types(texts: Sequence[str], notation: Notation) -> dict[str, Type]:
    r"""A new `\widehat\beta` or `\beta` is a vector like the `\beta^*` that the scope has."""

    arrays = {letter(name): kind for name, kind in notation.items() if kind.kind == "vector" and not kind.points}
    fresh = {name.whole for text in texts for name, _ in names_in(text) if not name.subscript} - notation.keys()
    return {name: replace(arrays[letter(name)], random=False) for name in fresh if letter(name) in arrays}


def _for_every_index(statement: Statement, own: Sequence[Node], fixed: frozenset[str]) -> tuple[Node, list[Node]]:
    """An index that the scope leaves free runs over all members, under the hypotheses that mention it."""
    sizes = {
        part.args[1].text: kind.shape[0]
        for part in statement.conclusion.walk()
        if part.op in ("apply", "index") and len(part.args) == 2 and part.args[1].op == "sym"
        if (kind := statement.notation.get(part.args[0].text, REAL)).shape
        and part.args[1].text in statement.conclusion.free - fixed
    }
    if not sizes:
        return statement.conclusion, list(own)
    ranges = [node("le", *pair) for name, size in sizes.items() for pair in ((num(1), sym(name)), (sym(name), size))]
    inside = [each for each in own if each.free & sizes.keys()]
    body = node("implies", conjunction(inside), statement.conclusion) if inside else statement.conclusion
    indices = node("tuple", *map(sym, sorted(sizes)))
    return node("forall", indices, node("and", *ranges), body), [each for each in own if each not in inside]


def _positive(compiler: Compiler) -> set[str]:
    """The symbols that the text takes to be positive somewhere. A model would make them so."""
    given = (compiler.own[label].latex for label in compiler.catalogue.assuming)
    return {units(text)[0 if text.endswith(">0") else 2] for text in given if text.endswith(">0") or text[:2] == "0<"}


def inherited(text: str, given: Sequence[str], setting: Placement, compiler: Compiler) -> tuple[Statement, set[str]]:
    """The statement, and the labels that it was read through. Raises ReadError or Unreadable."""
    outer, labels = setting.scope(compiler), set[str]()
    predicates = {each.predicate for each in compiler.catalogue.classes}
    read = read_statement(text, given, _inherited_types([text, *given], outer.notation) | outer.notation)
    for each in read.hypotheses:
        if each.op == "in" and each.args[1] == _REALS and outer.notation.get(each.args[0].text) == INTEGER:
            raise ReadError(f"`{each.args[0].text}` is a whole number in this text; give the real one another letter")
    scope = compiler.meanings(outer).declare(read.notation)
    available = {h: at for h, at in compiler.hypotheses(outer).items() if at.isdisjoint(setting.without)}
    own = []
    for hypothesis in read.hypotheses:
        name = hypothesis.args[0].text if hypothesis.op == "eq" and hypothesis.args[0].op == "sym" else ""
        if name and name not in {*scope.definitions, *written(hypothesis.args[1], scope, set()).free}:
            scope = scope.define(name, hypothesis.args[1])
        else:
            own.append(hypothesis)
    # To be in a class that nothing else restricts is no restriction.
    free = written(read.conclusion, scope, labels).free
    sets = {name for name, kind in scope.notation.items() if "set" in (kind.kind, (kind.item or kind).kind)} - free

    def only_names(hypothesis: Node) -> bool:
        if hypothesis.op == "eq":
            named = hypothesis.args[0]
            return named.text.startswith(r"\mathcal") and not sets.isdisjoint(written(named, scope, set()).free)
        naming = hypothesis.op == "in" or not hypothesis.free.isdisjoint(predicates)
        return naming and not sets.isdisjoint(written(hypothesis.args[1], scope, set()).free)

    own = [each for each in own if not only_names(each)]
    conclusion, own = _for_every_index(read, own, frozenset().union(*(each.free for each in available)))
    conclusion, *own = (written(each, scope, labels) for each in (conclusion, *own))
    own = [each for each in own if each.op != "eq" or each.args[0] != each.args[1]]
    closure = assumed(language.Scope(), {written(h, scope, set()): at for h, at in available.items()}).gather(
        conclusion, own
    )
    hypotheses = bearing_on([conclusion, *own], closure.statement.hypotheses, scope.notation)
    notation = dict(scope.notation)
    if setting.pathwise:
        hypotheses = [each for each in hypotheses if each.op != "sim"]
        loose = conclusion.free.difference(*(each.free for each in own)) & _positive(compiler) & outer.notation.keys()
        hypotheses += [node("gt", sym(name), num(0)) for name in sorted(loose) if notation[name].kind == "real"]
        notation = {name: replace(kind, random=False) for name, kind in notation.items()}
    statement = Statement(conclusion, tuple(dict.fromkeys(hypotheses)), notation, read.constants)
    return statement, labels | labels_of(closure.facts)


def _is_averaged(*trees: Node) -> bool:
    return any(part.op in _AVERAGES for tree in trees for part in tree.walk())


def is_plain(statement: Statement) -> bool:
    """Whether it is about numbers, vectors and matrices on each outcome, and so needs no model."""
    kinds = {statement.notation.get(name, REAL).kind for name in statement.free}
    averaged = _is_averaged(statement.conclusion, *statement.hypotheses)
    return not averaged and kinds.isdisjoint(("set", "function", "family"))


@dataclass
class Surroundings:
    """What is in force where a remark stands, by the document's own nesting."""

    remark: Remark
    binding: Binding
    compiler: Compiler
    document: Document

    def _frames(self, place: Place | None) -> list[Frame]:
        block = place and self.document.block_at(place)
        return list(block.path) if block else []

    @cached_property
    def _open(self) -> list[Frame]:
        """The frames around the remark, with the theorems that they prove."""
        frames = self._frames(self.remark.part.place)
        return [*frames, *(frame.proves for frame in frames if frame.proves)]

    def _block(self, label: str) -> Frame | None:
        """The theorem, proof, remark or example that holds the label."""
        frames = self._frames(self.binding.reading[label].place)
        return next((frame for frame in reversed(frames) if frame.kind not in ("section", "item", "cell")), None)

    def _is_cited(self, label: str) -> bool:
        block = self._block(label)
        return label in self.remark.recalled or (block is not None and block.title.lower() in self.remark.cited)

    def _in_force(self, label: str, claim: Claim) -> bool:
        """A scope's hypothesis lasts to the end of its block. One claim's own lasts only through a theorem."""
        catalogue, block, ours = self.binding.catalogue, self._block(label), self.binding.own.parts.get(label)
        users = sum(label in each.labels for each in catalogue.claims)
        if self._is_cited(label) or users >= _STANDING * len(catalogue.claims):
            return True
        if self.remark.wary:
            return False
        if label in labels_in(*claim.given) and not (ours and ours.formula.display):
            return block in self._open and block is not None and block.kind == "theorem"
        return block is None or block in self._open

    @cached_property
    def _introduced(self) -> set[str]:
        """The numbers that it gives a range of their own, whatever else the letters stand for in the text."""
        ranges = (text for text in self.remark.given if _RANGE.fullmatch("".join(spelling(text))))
        return {name.whole for text in ranges for name, _ in names_in(text)}

    @cached_property
    def _names(self) -> list[names.Name]:
        """Those that it takes from the text around it, and does not define as a minimiser."""
        texts = (self.remark.statement, *self.remark.given)
        own = {letter(text) for text in self.remark.given if "argmin" in text}
        found = {name.whole: name for text in texts for name, _ in names_in(text)}
        own |= {"i", "j", "k"}  # any passage may take these again, so they point to none
        return [name for whole, name in found.items() if letter(whole) not in own and whole not in self._introduced]

    def _fit(self, claim: Claim) -> tuple[float, ...]:
        """Less is better: symbols with no meaning there, then those that the text does not define, then distance."""
        scope = Placement(claim.id, -2, tuple(labels_in(*claim.define))).scope(self.compiler)
        facts, notation = self.compiler.meanings(scope).definitions, scope.notation
        found = [
            next((each for each in (name.whole, name.stem + r"_\cdot", name.stem) if each in notation), None)
            for name in self._names
        ]
        # The points at which a function is known need no declaration.
        points = {kind.points for kind in notation.values()}
        found = [
            each or (name.stem if name.stem in points else None) for each, name in zip(found, self._names, strict=True)
        ]
        defined = sum(bool(facts[name].origin.place) for name in found if name and name in facts)
        # In `\mathcal G_n`, the n is part of the name wherever it can be.
        pieced = sum(
            each != name.whole and name.whole in self._declared for each, name in zip(found, self._names, strict=True)
        )
        place, here = self.binding.reading[claim.label].place, self.remark.part.place
        assert place is not None
        frames = self._frames(place)
        apart = sum(frame not in self._open for frame in frames)
        cited = any(map(self._is_cited, labels_in(claim.template, *claim.given)))
        introduced = sum(name in facts for name in self._introduced)
        recalled = len(self.remark.recalled & set(claim.labels))
        return (
            found.count(None) + pieced,
            not cited,
            apart > 0,
            -recalled,
            introduced,
            -defined,
            apart and len(claim.scope.lineage()),
            place > here,
            abs(place.line - here.line),
        )

    @cached_property
    def _declared(self) -> set[str]:
        return {name for claim in self.binding.catalogue.claims for name in claim.scope.notation}

    def owners(self) -> list[Claim]:
        """The claims in whose scopes the remark may be read, the likeliest first."""
        if self.remark.about:
            return [self.remark.about.like]
        placed = [c for c in self.binding.catalogue.claims if c.label and self.binding.reading[c.label].place]
        fits = {claim: self._fit(claim) for claim in placed}
        fewest = min((fit[0] for fit in fits.values()), default=0)
        return sorted((claim for claim in placed if fits[claim][0] == fewest), key=fits.__getitem__)

    def settings(self, claim: Claim) -> tuple[Placement, Placement]:
        """With only what is surely in force, and with all that may be."""
        depth = len(claim.scope.lineage()) - 1
        # An inner scope that fixes a symbol in a way of its own is about something narrower than the remark.
        while depth and self._is_contrived(claim.scope.lineage()[depth]):
            depth -= 1
        assuming = [label for label in claim.labels if label in self.binding.catalogue.assuming]
        spoken = {letter(name.whole) for name in self._names}
        given = [
            template
            for template in claim.given
            if any(
                self._is_cited(k) or spoken & set(spelling(self.binding.reading[k].latex)) for k in labels_in(template)
            )
        ]
        defining = [each for each in claim.define if not self._is_reintroduced(each, claim.context)]
        own = tuple(dict.fromkeys(labels_in(*defining, *given))) if depth + 1 == len(claim.scope.lineage()) else ()
        widest = Placement(claim.id, depth, own)
        return replace(widest, without=tuple(k for k in assuming if not self._in_force(k, claim))), widest

    def _is_reintroduced(self, definition: str | Define, scope: Scope) -> bool:
        """Whether it gives one value to a number that the remark lets range."""
        name = self.compiler.name(Define(definition) if isinstance(definition, str) else definition, scope)
        return name in self._introduced & self.remark.ranging

    def _is_contrived(self, scope: Scope) -> bool:
        quantified = {
            name.stem + r"_\cdot"
            for text in self.remark.given
            if r"\in" in text
            for name, _ in list(names_in(text))[:1]
        }
        unlabelled = (Define(each) if isinstance(each, str) else each for each in scope.define if not labels_in(each))
        fixing = any(self._is_reintroduced(each, scope) for each in scope.define)
        return fixing or any(self.compiler.name(each, scope) in quantified for each in unlabelled)

    def lenders(self, statement: Statement, setting: Placement) -> Iterator[Claim]:
        """The claims whose models may give the statement's symbols their values, one for each set of models."""
        own, catalogue = self.compiler.original, self.binding.catalogue
        if (about := self.remark.about) and about.predicate in statement.free:
            yield catalogue.hosts[f"{about.id} {'by_law' if _is_averaged(statement.conclusion) else 'by_outcome'}"]
            return
        scope = catalogue.by_id[setting.claim].scope.lineage()[setting.depth]
        needed = {name for name in statement.free if statement.notation.get(name, REAL).kind not in ("real", "integer")}

        def lacking(claim: Claim) -> tuple[int, int, bool]:
            free = own.statement(claim).free
            return len(needed - free), len(statement.free - free), claim.id != setting.claim

        related = [
            c for c in catalogue.claims if c.over and (scope in c.scope.lineage() or c.scope in scope.lineage()[2:])
        ]
        seen: set[str] = set()
        for claim in sorted(related, key=lacking):
            if not (models := {model.name for model in claim.over}) <= seen:
                seen |= models
                yield claim
