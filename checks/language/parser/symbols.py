"""What a name means under the notation: a symbol, a component, a member of a family, a call."""

from __future__ import annotations

from checks.language import names
from checks.language.names import Name
from checks.language.parser.cursor import Cursor, Range
from checks.language.tree import Node

ARRAYS = ("vector", "matrix")


class Symbols(Cursor):
    def name(self) -> Name:
        """Step over a name."""
        name = names.read_name(self.texts, self.paired, self.at, self.stop)
        if name is None:
            self.unexpected()
        self.at = name.end
        return name

    def variable(self) -> Node:
        first = self.at
        return self.make("sym", first, text=self.name().whole) if self.peek() else self.unexpected()

    def symbol(self) -> Node:
        first = self.at
        name = self.name()
        power = None
        whole = name.whole + names.script("^", self.words(self._raised())) if self.peek() == "^" else ""
        if whole != name.whole and whole in self.notation:
            self.at += 1
            self.argument()
            return self.call(self.make("sym", first, text=whole), first)
        if self.peek() == "^" and not name.subscript:
            lowered, power = self.scripts()
            if lowered and self.words(lowered) not in (["+"], ["-"]):
                name = name._replace(subscript=names.script("_", self.words(lowered)), lowered=lowered)
            else:
                self.at, power = name.end, None
        tree, called = self.resolved(name, first)
        if called and self.peek() == "(":
            tree = self.make("apply", first, *tree.args, *self.items(self.brackets()))
        kind = self.type(tree)
        if kind.kind == "function" or kind.points:
            if not power and self.peek() == "^" and self.words(self._raised()) != [r"\top"]:
                self.at += 1
                power = self.argument()
            if power and self.texts[power[0]] == "(" and self.paired[power[0]] == power[1] - 1 and not kind.points:
                order = self.within(power, self.expression)
                tree, power = self.make("prime", first, tree, order), None
            elif power and self.peek() == "(" and self.words(power) == ["-", "1"]:
                self.fail("this may be an inverse function or a reciprocal; write a fraction", first, self.at)
            tree = self.call(tree, first)
        return self.raised(tree, power, first) if power else tree

    def _raised(self) -> Range:
        return names.argument(self.texts, self.paired, self.at + 1)[:2] if self.peek(1) else (0, 0)

    def resolved(self, name: Name, first: int) -> tuple[Node, bool]:
        """The tree for a name, and whether a parenthesis after it holds further arguments."""
        if self.known(name.whole):
            return self.make("sym", first, text=name.whole), False
        if name.primes:
            return self._primed(name, first), False
        if not name.subscript:
            if name.stem in ("I", r"\mathbf I"):
                return self.make("identity", first), False
            if name.stem in ("e", r"\pi"):
                return self.make("const", first, text=name.stem.lstrip("\\")), False
            return self.make("sym", first, text=name.stem), False
        parts = self.cut(name.lowered, ",")
        patterns = [(name.stem + r"_\cdot", parts)]
        for part in parts if len(parts) > 1 else ():
            words = [*self.texts[name.lowered[0] : part[0]], r"\cdot", *self.texts[part[1] : name.lowered[1]]]
            patterns.insert(0, (name.stem + names.script("_", words), [part]))
        for pattern, places in patterns:
            if pattern in self.notation:
                arguments = [self.within(place, self.expression) for place in places]
                head = self.make("sym", first, text=pattern)
                return self.make("apply", first, head, *arguments), self.notation[pattern].called
        if name.stem in ("I", r"\mathbf I") and not self.known(name.stem):
            return self.make("identity", first, self.within(name.lowered, self.expression)), False
        pair = [word for word in self.words(name.lowered) if word != ","]
        if name.stem == r"\delta" and not self.known(name.stem) and len(pair) == 2 and set(pair) <= set("ijkl"):
            same = self.make("eq", first, *(self.make("sym", first, text=word) for word in pair))
            return self.make("indicator", first, same), False
        stem = self.make("sym", first, text=name.stem)
        words = self.words(name.lowered)
        label = any(names.is_word(word) or word in (r"\max", r"\min", r"\perp") for word in words)
        if not label and (self.type(stem).kind in ARRAYS or any(word in self.bound for word in words)):
            return self.component(stem, name.lowered, first), False
        return self.make("sym", first, text=name.whole), False

    def _primed(self, name: Name, first: int) -> Node:
        plain, _ = self.resolved(name._replace(primes=0), first)
        if plain.text in names.CALLED_LETTERS and not self.known(plain.text) and self.peek() == "(":
            variable = self.make("sym", first, text="t")
            body = self.make(names.CALLED_LETTERS[plain.text], first, variable)
            plain = self.make("lambda", first, self.make("tuple", first, variable), body)
        kind = self.type(plain).kind
        if kind == "function":
            return self.make("prime", first, plain, self.number(name.primes, first))
        if name.primes == 1 and (kind == "matrix" or (kind == "vector" and self.peek() not in ("", "+", "-", ")"))):
            return self.make("transpose", first, plain)
        if kind in ARRAYS or plain.op in ("index", "apply"):
            self.fail(
                f"`{name.whole}` may be a transpose or another symbol; declare it or write ^\\top", first, self.at
            )
        return self.make("sym", first, text=name.whole)

    def component(self, array: Node, lowered: Range, first: int) -> Node:
        if len(ends := self.cut(lowered, ":")) == 2:
            return self.make("slice", first, array, *(self.within(end, self.expression) for end in ends))
        parts, words = self.cut(lowered, ","), self.words(lowered)
        if words[:1] == ["("] and self.paired[lowered[0]] == lowered[1] - 1:
            self.fail("order statistics cannot be read; for a component, drop the brackets", first, self.at)
        kind = self.type(array).kind
        if kind == "matrix" and len(words) == 1 and len(words[0]) == 2 and words[0].isdecimal():
            return self.make("index", first, array, *(self.number(int(digit), first) for digit in words[0]))
        if len(parts) == 1 and len(words) == 2:
            letters = all(map(names.is_letter, words))
            if (kind == "matrix" or (letters and kind != "vector")) and all(map(names.ends_operand, words)):
                parts = [(k, k + 1) for k in range(*lowered)]
        return self.make("index", first, array, *(self.within(part, self.expression) for part in parts))

    def call(self, callee: Node, first: int) -> Node:
        """The callee with the parenthesis at the cursor, if that holds its arguments."""
        if self.peek() != "(":
            return callee
        kind = self.type(callee)
        if kind.points:
            point = names.read_name(self.texts, self.paired, self.at + 1, self.paired[self.at])
            if not (point and point.stem == kind.points and point.subscript and point.end == self.paired[self.at]):
                return callee
            self.brackets()
            # In `h(x_{ij})` the second index picks the coordinate that h depends on.
            row = self.cut(point.lowered, ",")[0]
            if row[1] - row[0] == 2 and all(map(names.is_letter, self.words(row))):
                row = row[0], row[0] + 1
            return self.make("index", first, callee, self.within(row, self.expression))
        return self.applied(callee, first) if kind.kind == "function" else callee

    def applied(self, callee: Node, first: int) -> Node:
        """A call. A dot in the place of an argument leaves a function of that argument."""
        parts = self.cut(self.brackets(), ",")
        holes = [part for part in parts if self.words(part) == [r"\cdot"]]
        if len(holes) > 1:
            self.fail("only one argument may be left open", holes[1][0])
        hole = self.fresh(first, "tuvw")
        arguments = [hole if part in holes else self.within(part, self.proposition) for part in parts]
        tree = self.make("apply", first, callee, *arguments)
        return self.make("lambda", first, self.make("tuple", first, hole), tree) if holes else tree

    def raised(self, base: Node, power: Range, first: int) -> Node:
        words = self.words(power)
        if words == [r"\top"]:
            scalar = self.type(base).kind in ("real", "integer") and all(n.op != "transpose" for n in base.walk())
            if not (scalar and "T" in self.source(*power) and base.op != "slot"):
                return self.make("transpose", first, base)
            exponent = self.make("sym", power[0], text="T")
        elif words in (["-", r"\top"], ["-", "T"]) and self.type(base).kind == "matrix":
            inverse = self.make("pow", first, base, self.make("neg", power[0], self.number(1, power[0])))
            return self.make("transpose", first, inverse)
        elif words in (["+"], ["-"]):
            return self.part(base, words[0], first)
        elif words[:1] == ["("] and self.paired[power[0]] == power[1] - 1 and len(words) == 3:
            self.fail("this may be a power, a derivative or a label; declare the function or drop the brackets", *power)
        else:
            exponent = self.within(power, self.expression)
        if base.op == "const" and base.text == "e":
            return self.spectral("exp", first, exponent)
        return self.make("pow", first, base, exponent)

    def spectral(self, op: str, first: int, *arguments: Node) -> Node:
        """A function of a matrix is another node than that of a number, whose rules it does not obey."""
        if op in ("exp", "log", "sqrt") and self.type(arguments[0]).kind == "matrix":
            half = self.make("div", first, self.number(1, first), self.number(2, first))
            return self.make("pow", first, *arguments, half) if op == "sqrt" else self.make(op + "m", first, *arguments)
        return self.make(op, first, *arguments)

    def part(self, base: Node, sign: str, first: int) -> Node:
        """The positive or the negative part."""
        if self.type(base).kind == "matrix":
            self.fail("this may be a pseudoinverse or a positive part; write it out", first, self.at)
        return self.make("pos", first, base if sign == "+" else self.make("neg", first, base))
