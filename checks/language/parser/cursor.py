"""The parser's place in the tokens, its limits, and the making of located nodes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count, pairwise
from typing import NoReturn, TypeVar

from checks.errors import ReadError
from checks.language import names
from checks.language.notation import REAL, Notation, Type
from checks.language.parser.dots import progression
from checks.language.tokens import Token, outside, pairs, tokenize
from checks.language.tree import Node, rewrite
from checks.language.typecheck import type_of

MAX_LENGTH = 5000
MAX_NESTING = 30
MAX_DEPTH = 60
MAX_NODES = 10_000
MAX_DIGITS = 100
_TOO_NESTED = f"the formula is nested more than {MAX_NESTING} deep; name its parts"

T = TypeVar("T")
Range = tuple[int, int]


def limited_tokens(latex: str) -> list[Token]:
    """The tokens of a formula that is within the limits on length and on brackets."""
    if len(latex) > MAX_LENGTH:
        raise ReadError(f"the formula is longer than {MAX_LENGTH} characters; split it", (MAX_LENGTH, len(latex)))
    tokens, depth = tokenize(latex), 0
    for token in tokens:
        depth = max(0, depth + (token.text in names.OPENERS) - (token.text in names.CLOSERS))
        if depth > MAX_NESTING:
            raise ReadError(_TOO_NESTED, (token.start, token.end))
    return tokens


class Cursor(ABC):
    """Brackets are paired beforehand, so every rule reads a known range of tokens and none backtracks."""

    def __init__(self, latex: str, notation: Notation, fixed: Container[str] = ()) -> None:
        self.latex, self.notation = latex, notation
        self.tokens = limited_tokens(latex)
        while self.tokens and self.tokens[-1].text in (".", ",", ";"):
            self.tokens.pop()
        self.texts = [token.text for token in self.tokens]
        self.paired = pairs(self.tokens)
        self.at, self.stop = 0, len(self.tokens)
        self.bound: list[str] = []
        # The second indices of sums over pairs, and those of them that have a value outside the sum.
        self.guessed: set[str] = set()
        self.fixed = fixed
        self.nesting = 0
        # By id: the depth and size of a node, and the node itself, which keeps the id from being reused.
        self.measures: dict[int, tuple[int, int, Node]] = {}
        closed = set(self.paired.values())
        for k, text in enumerate(self.texts):
            if (text in names.OPENERS or text.startswith(r"\begin{")) and k not in self.paired:
                self.fail(f"`{text}` is never closed", k)
            if (text in names.CLOSERS or text.startswith(r"\end{")) and k not in closed:
                self.fail(f"`{text}` closes nothing", k)

    @abstractmethod
    def statement(self) -> Node:
        """Propositions joined by commas."""

    @abstractmethod
    def proposition(self) -> Node: ...

    @abstractmethod
    def expression(self) -> Node: ...

    @abstractmethod
    def term(self) -> Node: ...

    @abstractmethod
    def factor(self) -> Node: ...

    def peek(self, ahead: int = 0) -> str:
        return self.texts[self.at + ahead] if self.at + ahead < self.stop else ""

    def accept(self, *texts: str) -> str:
        text = self.peek()
        if text not in texts:
            return ""
        self.at += 1
        return text

    def span(self, first: int, end: int) -> Range:
        if not self.tokens:
            return 0, len(self.latex)
        first = max(0, min(first, len(self.tokens) - 1))
        return self.tokens[first].start, self.tokens[min(max(first, end - 1), len(self.tokens) - 1)].end

    def place(self, tree: Node) -> int:
        """The place of the tree's first token."""
        return bisect_left(self.tokens, tree.span[0] if tree.span else 0, key=lambda token: token.start)

    def source(self, first: int, end: int) -> str:
        return self.latex[slice(*self.span(first, end))]

    def fail(self, message: str, first: int | None = None, end: int = 0) -> NoReturn:
        raise ReadError(message, self.span(self.at if first is None else first, end))

    def unexpected(self) -> NoReturn:
        text = self.peek()
        if not text:
            self.fail("a term is missing here" if self.tokens else "the formula is empty")
        if text in names.VAGUE_SIGNS:
            self.fail(f"`{text}` has no exact meaning to check; state an equation or an inequality")
        if text in ("|", r"\|"):
            self.fail(f"`{text}` has no partner")
        if names.starts_operand(text) and text[0] == "\\" and not names.is_letter(text):
            self.fail(f"`{self.source(self.at, 0)}` is not notation that can be read here")
        self.fail(f"unexpected `{self.source(self.at, 0)}`")

    def make(self, op: str, first: int, *args: Node, text: str = "") -> Node:
        """A node that spans the tokens from `first` to the cursor."""
        tree = Node(op, args, text, self.span(first, self.at))
        depth, size, _ = self._measure(tree)
        if depth > MAX_DEPTH or size > MAX_NODES:
            self.fail(f"the formula is over {MAX_DEPTH} operations deep or {MAX_NODES} large; split it", first, self.at)
        return tree

    def _measure(self, tree: Node) -> tuple[int, int, Node]:
        if id(tree) not in self.measures:
            parts = [self._measure(arg) for arg in tree.args]
            depth = max((part[0] for part in parts), default=0)
            self.measures[id(tree)] = depth + 1, sum(part[1] for part in parts) + 1, tree
        return self.measures[id(tree)]

    def number(self, value: int, first: int) -> Node:
        return self.make("num", first, text=str(value))

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            self.fail(_TOO_NESTED)
        yield
        self.nesting -= 1

    @contextmanager
    def binding(self, symbols: Iterable[Node]) -> Iterator[None]:
        outer = self.bound
        self.bound = [*outer, *(symbol.text for symbol in symbols)]
        yield
        self.bound = outer

    def within(self, part: Range, rule: Callable[[], T]) -> T:
        """Read exactly this range by `rule`, and leave the cursor where it was."""
        saved = self.at, self.stop
        self.at, self.stop = part
        result = rule()
        if self.at != self.stop:
            self.unexpected()
        self.at, self.stop = saved
        return result

    def brackets(self) -> Range:
        """Step over the brackets at the cursor, and give the range inside."""
        if self.paired.get(self.at, self.stop) >= self.stop:
            self.unexpected()
        inner = self.at + 1, self.paired[self.at]
        self.at = inner[1] + 1
        return inner

    def argument(self) -> Range:
        """Step over a TeX argument: one token, or a group in braces."""
        if not self.peek():
            self.unexpected()
        first, last, end = names.argument(self.texts, self.paired, self.at)
        if self.peek() in (r"\frac", r"\sqrt"):
            with self.nested():
                for _ in range(2 if self.accept(r"\frac", r"\sqrt") == r"\frac" else 1):
                    self.argument()
            return first, self.at
        if end > self.stop:
            self.unexpected()
        self.at = end
        return first, last

    def scripts(self) -> tuple[Range | None, Range | None]:
        """A subscript and a superscript, in either order."""
        found: dict[str, Range] = {}
        while self.peek() not in found and (sign := self.accept("_", "^")):
            found[sign] = self.argument()
        return found.get("_"), found.get("^")

    def words(self, part: Range | None) -> list[str]:
        return self.texts[slice(*part)] if part else []

    def find(self, part: Range, texts: Container[str]) -> list[int]:
        """The places of these tokens in the range, outside all brackets and scripts."""
        places = (k for k in outside(self.paired, *part) if self.texts[k] in texts and k not in self.paired)
        return [k for k in places if k == part[0] or self.texts[k - 1] not in ("^", "_")]

    def cut(self, part: Range, *separators: str) -> list[Range]:
        return [(a + 1, b) for a, b in pairwise([part[0] - 1, *self.find(part, separators), part[1]])]

    def items(self, part: Range) -> list[Node]:
        return [self.within(item, self.proposition) for item in self.cut(part, ",")]

    def known(self, name: str) -> bool:
        """Whether the letter has a meaning of its own here, which hides its usual one."""
        return name in self.notation or name in self.bound

    def type(self, tree: Node) -> Type:
        """The type so far as it guides the reading. Errors are left to the type checker."""
        try:
            return type_of(tree, self.notation)
        except ReadError:
            return REAL

    def progression(self, items: list[Node], first: int) -> tuple[Node, Node, Node]:
        """The arguments of a binder that runs over items with dots among them."""
        index = self.fresh(first)
        found = progression(items, index)
        if found is None:
            self.fail("the pattern of the dots is unclear; write a sum or a product", first, self.at)
        low, high, item = (rewrite(part, lambda new: replace(new, span=new.span or index.span)) for part in found)
        conditions = self.make("and", first, self.make("le", first, low, index), self.make("le", first, index, high))
        return self.make("tuple", first, index), conditions, item

    def fresh(self, first: int, letters: str = "ijklm") -> Node:
        """A symbol that the formula does not use."""
        candidates = (letter + "'" * primes for primes in count() for letter in letters)
        name = next(name for name in candidates if not self.known(name) and name not in self.texts)
        return self.make("sym", first, text=name)
