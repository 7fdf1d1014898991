"""What the rules of the grammar share: the place in the tokens, the symbols in force, and the making of nodes."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Set
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple, NoReturn, TypeVar

from checks.errors import ReadError
from checks.language import names
from checks.language.notation import REAL, Notation, Type
from checks.language.parser.source import (
    MAX_LENGTH,
    MAX_NESTING,
    TOO_NESTED,
    IllFormed,
    Range,
    TokenRanges,
    TooLarge,
    limited_tokens,
)
from checks.language.tree import Node
from checks.language.typecheck import known_type

__all__ = ["MAX_DEPTH", "MAX_LENGTH", "MAX_NODES", "Cursor", "Doubts", "Grammar", "Rule", "limited_tokens", "variable"]

MAX_DEPTH = 60
MAX_NODES = 10_000

T = TypeVar("T")
Rule = Callable[["Cursor"], Node]
_NOT_FACTORS = ("+", "-", r"\pm", r"\mp", "*", r"\forall", r"\exists", r"\neg")


class Grammar(NamedTuple):
    """The rules that the others call back, from the loosest to the tightest."""

    statement: Rule
    proposition: Rule
    expression: Rule
    term: Rule
    factor: Rule


@dataclass
class Doubts:
    """For a lenient parse: the option to take at each doubt if not the first, and how many each that was met has."""

    picks: Mapping[Hashable, int]
    met: dict[Hashable, int] = field(default_factory=dict)


class Surrounding(NamedTuple):
    """What the operators around the cursor have set up."""

    bound: tuple[str, ...] = ()
    nesting: int = 0
    # From the place of the `d` of each integral that is being read to the end of its variable.
    differentials: Mapping[int, int] = {}
    # Whether a law is expected, as after `\sim`.
    lawful: bool = False


class Cursor(TokenRanges):
    """Brackets are paired beforehand, so every rule reads a known range of tokens."""

    def __init__(
        self, latex: str, notation: Notation, grammar: Grammar, doubts: Doubts | None, fixed: Set[str] | None = None
    ) -> None:
        super().__init__(latex)
        self.notation, self.grammar, self.doubts = notation, grammar, doubts
        self.at, self.stop = 0, len(self.tokens)
        self.context = Surrounding()
        # The symbols that a subscript may or may not bind, and, in a second pass, those that have a value outside.
        self.guessed: set[str] = set()
        self.fixed = fixed
        # A few rules read a range twice, which nested ones could make take for ever.
        self._steps = 10 * len(self.tokens)
        # By id: the depth and size of a node, and the node itself, which keeps the id from being reused.
        self._measures: dict[int, tuple[int, int, Node]] = {}

    @property
    def lenient(self) -> bool:
        return self.doubts is not None

    def peek(self, ahead: int = 0) -> str:
        return self.texts[self.at + ahead] if self.at + ahead < self.stop else ""

    def accept(self, *texts: str) -> str:
        text = self.peek()
        if text not in texts:
            return ""
        self.at += 1
        return text

    def at_factor(self) -> bool:
        text = self.peek()
        lone_bar = text in ("|", r"\|") and self.at not in self.paired
        ended = lone_bar or self.at in self.context.differentials
        return names.starts_operand(text) and text not in _NOT_FACTORS and not ended

    def inside(self, ahead: int = 0) -> Range:
        """The range inside the brackets that open so far ahead."""
        if self.paired.get(self.at + ahead, self.stop) >= self.stop:
            self.at += ahead
            self.unexpected()
        return self.at + ahead + 1, self.paired[self.at + ahead]

    def brackets(self) -> Range:
        """Step over the brackets at the cursor, and give the range inside."""
        inner = self.inside()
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

    def name(self) -> names.Name:
        """Step over a name."""
        name = names.read_name(self.texts, self.paired, self.at, self.stop)
        if name is None:
            self.unexpected()
        self.at = name.end
        return name

    def within(self, part: Range, rule: Callable[[Cursor], T]) -> T:
        """Read exactly this range by `rule`, and leave the cursor where it was."""
        saved = self.at, self.stop
        self.at, self.stop = part
        result = rule(self)
        if self.at != self.stop:
            self.unexpected()
        self.at, self.stop = saved
        return result

    def value(self, part: Range) -> Node:
        return self.within(part, self.grammar.expression)

    def claim(self, part: Range) -> Node:
        return self.within(part, self.grammar.statement)

    def items(self, part: Range) -> list[Node]:
        return [self.within(item, self.grammar.proposition) for item in self.cut(part, ",")]

    @contextmanager
    def under(self, context: Surrounding) -> Iterator[None]:
        outer, self.context = self.context, context
        yield
        self.context = outer

    def nested(self) -> AbstractContextManager[None]:
        if self.context.nesting >= MAX_NESTING:
            raise TooLarge(TOO_NESTED, self.span(self.at, 0))
        self._steps -= 1
        if self._steps < 0:
            raise TooLarge("the formula is too deep to tell its readings apart; name its parts", self.span(self.at, 0))
        return self.under(Surrounding(self.context.bound, self.context.nesting + 1, *self.context[2:]))

    def binding(self, symbols: Iterable[Node]) -> AbstractContextManager[None]:
        return self.under(self.context._replace(bound=(*self.context.bound, *(symbol.text for symbol in symbols))))

    def known(self, name: str) -> bool:
        """Whether the letter has a meaning of its own here, which hides its usual one."""
        return name in self.notation or name in self.context.bound

    def type(self, tree: Node) -> Type:
        """The type so far as it guides the reading. Errors are left to the type checker."""
        return known_type(tree, self.notation) or REAL

    def make(self, op: str, first: int, *args: Node, text: str = "") -> Node:
        """A node that spans the tokens from `first` to the cursor."""
        tree = Node(op, args, text, self.span(first, self.at))
        depth, size, _ = self._measure(tree) if args else (0, 0, tree)
        if depth > MAX_DEPTH or size > MAX_NODES:
            message = f"the formula is over {MAX_DEPTH} operations deep or {MAX_NODES} large; split it"
            raise TooLarge(message, self.span(first, self.at))
        return tree

    def _measure(self, tree: Node) -> tuple[int, int, Node]:
        if id(tree) not in self._measures:
            parts = [self._measure(arg) for arg in tree.args]
            depth = max((part[0] for part in parts), default=0)
            self._measures[id(tree)] = depth + 1, sum(part[1] for part in parts) + 1, tree
        return self._measures[id(tree)]

    def number(self, value: int, first: int) -> Node:
        return self.make("num", first, text=str(value))

    def symbol(self, name: str, first: int) -> Node:
        return self.make("sym", first, text=name)

    def fresh(self, first: int, letters: str = "ijklm") -> Node:
        """A symbol that the formula does not use."""
        candidates = (letter + "'" * primes for primes in count() for letter in letters)
        return self.symbol(next(name for name in candidates if not self.known(name) and name not in self.texts), first)

    def prefer(self, key: Hashable, options: int = 2) -> int:
        """Which reading to take, where a convention picks the first but an author may not keep to it."""
        if self.doubts is None:
            return 0
        self.doubts.met[key] = max(options, self.doubts.met.get(key, 0))
        return min(self.doubts.picks.get(key, 0), options - 1)

    def choose(self, message: str, first: int, end: int = 0, key: Hashable = None) -> int:
        """Which of two readings to take, where nothing tells. A strict parse refuses with the message."""
        if self.doubts is None:
            self.fail(message, first, end)
        return self.prefer(key or (first, end, message))

    def fail(self, message: str, first: int | None = None, end: int = 0) -> NoReturn:
        raise ReadError(message, self.span(self.at if first is None else first, end))

    def unexpected(self) -> NoReturn:
        text = self.peek()
        if not text:
            self.fail("a term is missing here" if self.tokens else "the formula is empty")
        if text in names.VAGUE_SIGNS:
            self.fail(f"`{text}` has no exact meaning to check; state an equation or an inequality")
        if text in ("|", r"\|"):
            opens = not self.at or not names.ends_operand(self.texts[self.at - 1])
            closes = not names.starts_operand(self.peek(1)) and self.peek(1) != "_"
            faulty = (text == r"\|" and self.peek(1) == "_") or opens != closes
            raise (IllFormed if faulty else ReadError)(f"`{text}` has no partner", self.span(self.at, 0))
        if names.starts_operand(text) and text[0] == "\\" and not names.is_letter(text):
            self.fail(f"`{self.written(self.at)}` is not notation that can be read here")
        self.fail(f"unexpected `{self.written(self.at)}`")


def variable(c: Cursor) -> Node:
    """A name, whatever it means."""
    first = c.at
    return c.symbol(c.name().whole, first)
