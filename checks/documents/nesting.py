"""The frames around each block: those that the markup opens and closes, and those that headings and heads imply."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from checks.documents.model import Block, Directive, Frame, FrameKind, Place, Prose

_NAMES: dict[FrameKind, str] = {
    "theorem": "theorem lemma proposition corollary claim fact observation",
    "proof": "proof solution",
    "definition": "definition notation",
    "assumption": "assumption condition hypothesis",
    "example": "example counterexample",
    "remark": "remark",
    "exercise": "exercise problem question conjecture",
}
KINDS: dict[str, FrameKind] = {name: kind for kind, names in _NAMES.items() for name in names.split()}

_WORD = "|".join(f"{name.capitalize()}|{name.upper()}" for name in KINDS)
_NUMBER = r"(?:[A-Z]\.?)?[0-9]++(?>(?:\.[0-9]++)*)[a-z'′]?|[A-Z]\b|[IVX]++\b"
_TITLE = (
    rf"(?P<title>(?P<word>{_WORD})(?: (?:{_NUMBER}))?(?: sketch| idea| outline)?"
    r"(?:(?<=[Ff]|[hae]) (?:of|for) (?P<subject>(?>(?:[^.:(\n]|\.(?=[0-9])){1,80}))"
    r"|(?<=ion) to (?P<task>[^:(\n]{1,30}?))?)"
    r"(?: ?[(\[](?P<name>(?>(?:[^()\[\]]|\([^()]*+\)|\[[^\[\]]*+\]){1,200}))[)\]])?"
)
HEAD = re.compile(rf"{_TITLE}[*_]*+ ?(?:[.:](?![^\s*_])|[—–] |$)")
# Emphasis or a heading sets a head apart, so it needs no stop and may have a name in front.
_SET_APART = re.compile(rf"(?:[0-9.]++ )?(?:(?:[A-Z][\w'’–-]*+ ){{1,3}}(?=Theorem|Lemma))?{_TITLE}(?: ?[.:—–]| ?$)")
_EXERCISES = re.compile(r"(?:[0-9.]++ )?(?P<title>(?P<word>Exercise|Problem)s)$")
_END_MARK = re.compile(r"(?:[◻□∎■▪◼]|\bQ\.?E\.?D)[. ]*$")
_NUMBERED = re.compile(r"\(?([0-9]{1,3}|[a-z])[.)]")


@dataclass(eq=False)
class Draft:
    """A frame that is still being read. One with a `level` lasts as long as the section of that level."""

    kind: FrameKind
    title: str
    place: Place
    labels: list[str] = field(default_factory=list)
    name: str = ""
    proves: "Draft | None" = None
    delimited: bool = True
    row: int = 0
    column: int = 0
    table: Place | None = None
    level: int = 0
    marked: bool = True


class MarkedBlock(NamedTuple):
    """A block, the frames that the markup puts round it, its anchors, and whether a rule stands before it."""

    block: Block
    drafts: tuple[Draft, ...]
    labels: list[str]
    ruled: bool


def words_of(block: Block) -> str:
    shown = (piece for piece in block.pieces if not isinstance(piece, Directive))
    return " ".join("".join(p.text if isinstance(p, Prose) else p.latex for p in shown).split())


def _head(block: Block) -> re.Match[str] | None:
    first = next((piece for piece in block.pieces if not isinstance(piece, Directive)), None)
    if block.kind == "code" or not isinstance(first, Prose):
        return None
    words = words_of(replace(block, pieces=block.pieces[:9]))
    if block.kind == "heading":
        return _SET_APART.match(words) or _EXERCISES.match(words)
    stressed = max((span.end for span in first.emphasis if span.start == 0 and span.style != "code"), default=0)
    head = HEAD.match(words) or HEAD.match(first.text.partition("\n")[0]) or _SET_APART.match(first.text[:stressed])
    # "Definition of the mean: ..." and "Example of a ..." are sentences, unless they are set apart.
    return head if head and (stressed or not head["subject"] or KINDS[head["word"].lower()] == "proof") else None


class _Nesting:
    def __init__(self) -> None:
        self.stack: list[Draft] = []
        self._statements: list[Draft] = []
        self._titled: dict[str, Draft] = {}
        self._unproved: list[Draft] = []

    def path(self, written: MarkedBlock) -> list[Draft]:
        block, stack = written.block, self.stack
        del stack[next((k for k, d in enumerate(stack) if d.marked and d not in written.drafts), len(stack)) :]
        fresh = [draft for draft in written.drafts if draft not in stack]
        statements = [draft for draft in fresh if draft.kind in _NAMES]
        if statements or written.ruled:
            self._end_heads(delimited=written.ruled)
        stack += fresh
        head, place = _head(block), block.pieces[0].place
        if block.kind == "heading" and not statements:
            self._end_heads()
            while stack and stack[-1].level >= block.level:
                stack.pop()
            stack.append(Draft("section", words_of(block), place, written.labels, level=block.level, marked=False))
            self._unproved = self._unproved[-1:]
        if head and not statements:
            self._end_heads()
            kind = KINDS[head["word"].lower()]
            level = 0 if kind == "theorem" else block.level
            statements = [Draft(kind, "", place, written.labels, delimited=False, level=level, marked=False)]
            stack += statements
        for draft in statements:
            self._name(draft, head, block)
        path = list(stack)
        if block.kind == "paragraph" and _END_MARK.search(words_of(replace(block, pieces=block.pieces[-1:]))):
            ended = next((draft for draft in reversed(stack) if draft.kind in _NAMES), None)
            if ended and not ended.marked:
                ended.delimited = True
                stack.remove(ended)
        return path

    def _end_heads(self, delimited: bool = False) -> None:
        while self.stack and not self.stack[-1].marked and not self.stack[-1].level:
            self.stack.pop().delimited = delimited

    def _name(self, draft: Draft, head: re.Match[str] | None, block: Block) -> None:
        found = head.groupdict("") if head else {}
        draft.title = draft.title or found.get("title", "").strip() or draft.kind.capitalize()
        draft.name = found.get("name", "")
        if draft.kind != "proof":
            self._titled |= dict.fromkeys([draft.title.lower(), draft.name.lower(), *draft.labels], draft)
            self._statements.append(draft)
            self._unproved += [draft] * (draft.kind == "theorem")
            return
        solution = draft.title.lower().startswith("solution")
        subject = (found.get("subject") or found.get("task") or "").strip()
        subject = subject or (draft.name[3:] if draft.name.startswith("of ") else "")
        if subject:
            first = next(piece for piece in block.pieces if isinstance(piece, Prose))
            cited = [reference.target for reference in first.references if head and reference.start < head.end()]
            keys = [*cited, subject.lower().removeprefix("the ")]
            draft.proves = next((self._titled[key] for key in keys if key in self._titled), None)
        elif self._unproved and not solution:
            draft.proves = self._unproved[-1]
        elif self._statements:
            draft.proves = self._statements[-1]
        if draft.proves in self._unproved[-9:]:
            self._unproved.remove(draft.proves)
        subject = subject or (draft.proves.title if draft.proves else "")
        subject = f"the {subject.lower()}" if subject.lower() in KINDS else subject
        draft.title = ("solution" if solution else "proof") + (f" of {subject}" if subject else "")


def _follows(later: Draft, earlier: Draft) -> bool:
    first, second = _NUMBERED.fullmatch(earlier.title), _NUMBERED.fullmatch(later.title)
    return bool(first and second and int(second[1], 36) == int(first[1], 36) + 1)


def _extend_items(paths: list[list[Draft]]) -> None:
    """Authors number the parts of a proof, and indent nothing: "1) ..." then lasts up to "2) ...".

    The last part lasts as long as the frame around it, if the one before was written so.
    """
    last: dict[Draft | None, tuple[Draft, int]] = {}
    loose: dict[Draft, tuple[list[Draft], int]] = {}
    for index, path in enumerate(paths):
        depth = next((k for k, draft in enumerate(path) if draft.kind == "item"), None)
        if depth is None:
            continue
        item, outer = path[depth], path[:depth]
        parent = outer[-1] if outer else None
        earlier, end = last.get(parent, (item, index))
        if earlier is not item and _follows(item, earlier):
            between = [other for other in paths[end + 1 : index] if other == outer]
            for other in between:
                other.append(earlier)
            if loose.pop(earlier, None) or between:
                loose[item], earlier.delimited = (outer, index), True
        last[parent] = item, index
    for item, (outer, index) in loose.items():
        item.delimited = False
        while index < len(paths) and (paths[index] == outer or item in paths[index]):
            paths[index] += [item] * (paths[index] == outer)
            index += 1


def _titles(blocks: Sequence[Block], paths: Sequence[list[Draft]]) -> Iterator[str]:
    """Where nothing marks the end of an example or the like, its third paragraph may well be past it."""
    paragraphs = Counter[Draft]()
    for block, path in zip(blocks, paths, strict=True):
        named = next((each for each in reversed(path) if each.title and each.kind not in ("item", "cell")), None)
        if named is None or named.delimited or named.level or named.kind in ("theorem", "proof"):
            yield named.title if named else ""
            continue
        paragraphs[named] += isinstance(first := block.pieces[0], Prose) and first.text[:1].isupper()
        yield "after " * (paragraphs[named] > 2) + named.title


def nested(written: Sequence[MarkedBlock]) -> tuple[Block, ...]:
    """The blocks, each with its path."""
    nesting = _Nesting()
    paths = [nesting.path(each) for each in written]
    _extend_items(paths)
    frames: dict[Draft | None, Frame] = {}
    for d in dict.fromkeys(draft for path in paths for draft in path):
        labels, proves = tuple(d.labels), frames.get(d.proves)
        frames[d] = Frame(d.kind, d.title, d.place, labels, d.name, proves, d.delimited, d.row, d.column, d.table)
    blocks = [each.block for each in written]
    return tuple(
        replace(block, path=tuple(frames[draft] for draft in path), title=title)
        for block, path, title in zip(blocks, paths, _titles(blocks, paths), strict=True)
    )
