"""A document as sentences, in which each chain or term is a numbered mark among the words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from checks.documents.model import Block, Directive, Document, Formula, Frame, Prose
from checks.reading.clauses import Chain, clauses
from checks.reading.roles import MARK, Role, role_at

_STOP = re.compile(r"(?<!\bi\.e)(?<!\be\.g)(?<!\bs\.t)(?<!\bvs)(?<!\bcf)(?<!\b[Ee]q)(?<!\.[a-z])(?<!resp)[.?!](?=\s|$)")


@dataclass(eq=False)
class Sentence:
    """`text` has §k in place of the k-th of `chains`. `labels` are those that it refers to.

    A formula that is `commented` is checked as its comment says, and here only adds to the context.
    A sentence that stands `aside`, as in a table, adds nothing to it.
    """

    block: Block
    text: str = ""
    chains: list[Chain] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    commented: list[Formula] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    aside: bool = False

    @cached_property
    def roles(self) -> list[Role]:
        marks = zip(MARK.finditer(self.text), self.chains, strict=True)
        found = [role_at(self.text, mark, displayed=chain.formula.display) for mark, chain in marks]
        if self.unit and self.unit.kind in ("definition", "assumption") and self.unit.delimited:
            return ["defined" if role == "asserted" else role for role in found]
        return found

    @cached_property
    def cited(self) -> list[str]:
        """The labels that it refers to, in its words or in a reason beside a row."""
        reasons = [reason for chain in self.chains for reason in chain.formula.reasons]
        return [*self.labels, *(label for reason in reasons for label in reason.references)]

    @property
    def section(self) -> Frame | None:
        return next((frame for frame in reversed(self.block.path) if frame.kind == "section"), None)

    @property
    def unit(self) -> Frame | None:
        """The theorem, proof, example or the like that holds it."""
        return next((frame for frame in self.block.path if frame.kind not in ("section", "item", "cell")), None)


def _holders(block: Block) -> list[Frame]:
    return [frame for frame in block.path if frame.kind != "item"]


class _Splitter:
    def __init__(self, block: Block) -> None:
        self.done: list[Sentence] = []
        self.open = Sentence(block)
        self.last: Chain | None = None
        self.commented = False
        self.group: int | None = None

    def close(self, block: Block) -> None:
        if self.open.chains or self.open.aliases or self.open.text.strip():
            self.done.append(self.open)
        self.open = Sentence(block)

    def words(self, text: str, block: Block) -> None:
        *ended, rest = _STOP.split(re.sub(r"\s+", " ", text.replace("§", " ")))
        for words in ended:
            self.open.text += words
            self.close(block)
        self.open.text += rest

    def prose(self, piece: Prose, block: Block) -> None:
        """Each reference goes to its own sentence."""
        ends = [stop.end() for stop in _STOP.finditer(piece.text)]
        for start, end in pairwise([0, *ends, len(piece.text)]):
            self.open.labels += [each.target for each in piece.references if start <= each.start < end]
            self.words(piece.text[start:end], block)

    def chain(self, chain: Chain) -> None:
        """One that begins with its sign goes on from the last side before it."""
        if chain.signs and not chain.side(0).strip():
            goes_on = self.last and self.last.signs and chain.formula.display and self.last.formula.display
            chain = replace(chain, after=self.last if goes_on else None)
        self.open.text += f" §{len(self.open.chains)} "
        self.open.chains.append(chain)
        self.last = chain

    def directive(self, directive: Directive, block: Block) -> None:
        """What a comment assumes is read as a sentence of the text, before the one that is open."""
        if directive.verb == "assume":
            interrupted, self.open = self.open, Sentence(block, "Assume ")
            for hypothesis in re.split(r"(?<!\\);", directive.argument):
                self.formula(Formula(hypothesis, hypothesis, directive.place), block)
                self.open.text += ", and assume "
            self.close(block)
            self.open = interrupted
        elif directive.verb == "alias":
            self.open.aliases.append(directive.argument)
        else:
            self.commented = directive.verb in ("given", "check", "ignore")

    def formula(self, formula: Formula, block: Block) -> None:
        if self.commented or (formula.display and formula.group == self.group):
            self.open.commented.append(formula)
            self.group = formula.group if formula.display else None
        self.commented = False
        for item in clauses(formula):
            if isinstance(item, str):
                self.words(item, block)
            else:
                self.chain(item)


def sentences(document: Document) -> Iterator[Sentence]:
    """A sentence goes on through a display that is set as a paragraph of its own."""
    if not document.blocks:
        return
    splitter, before = _Splitter(document.blocks[0]), document.blocks[0]
    for block in (block for block in document.blocks if block.kind != "code"):
        ends = (before.pieces[-1:], block.pieces[:1])
        display = any(isinstance(piece, Formula) and piece.display for end in ends for piece in end)
        fresh = (
            bool(block.pieces) and isinstance(block.pieces[0], Prose) and block.pieces[0].text.lstrip()[:1].isupper()
        )
        # A converter may close a theorem before the display that ends its sentence.
        spills = bool(splitter.open.text.strip()) and set(_holders(block)) < set(_holders(splitter.open.block))
        moved = _holders(block) != _holders(before) and not spills
        if fresh or not display or moved or "heading" in (block.kind, before.kind):
            splitter.close(block)
        for k, piece in enumerate(block.pieces):
            if isinstance(piece, Prose):
                shown = k and isinstance(last := block.pieces[k - 1], Formula) and last.display
                if shown and piece.text.lstrip()[:1].isupper():
                    splitter.close(block)
                splitter.prose(piece, block)
            elif isinstance(piece, Formula):
                splitter.formula(piece, block)
            else:
                splitter.directive(piece, block)
        before = block
    splitter.close(before)
    yield from splitter.done
