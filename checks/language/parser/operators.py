"""Operators that stand before their operand: named functions, P, E and indicators."""

from __future__ import annotations

from checks.language import names
from checks.language.parser.brackets import Brackets, is_proposition
from checks.language.parser.cursor import Range
from checks.language.tree import Node

BRACKETS = ("(", "[", r"\{")
_ARGUMENTS = {"cov": 2, "width": 2, "support": 2, "project": 2}
_INVERSES = {"sin": "arcsin", "cos": "arccos", "tan": "arctan", "Phi": "probit"}
_NOT_FACTORS = ("+", "-", "*", r"\forall", r"\exists", r"\neg")


class Operators(Brackets):
    # The places of the `d` of each integral that is being read.
    differentials: frozenset[int] = frozenset()

    def at_factor(self) -> bool:
        text = self.peek()
        lone_bar = text in ("|", r"\|") and self.at not in self.paired
        return names.starts_operand(text) and text not in _NOT_FACTORS and not lone_bar

    def at_operator(self) -> bool:
        text = self.peek()
        return text in names.PREFIXES or text.startswith(r"\operatorname") or self.at_expectation() or self.at_event()

    def at_expectation(self) -> bool:
        if self.peek() not in ("E", r"\mathbf E") or self.known(self.peek()):
            return self.peek() == r"\mathbb E"
        follows = self.peek(1) == "_" or (names.starts_operand(self.peek(1)) and self.peek(1) not in _NOT_FACTORS)
        return self.peek(1) == "[" or (follows and any(kind.random for kind in self.notation.values()))

    def at_event(self, letters: tuple[str, ...] = ("P", r"\mathbf P")) -> bool:
        """Whether one of the letters stands before brackets that hold a proposition."""
        if self.peek() not in letters or self.peek(1) not in BRACKETS:
            return False
        inner = self.at + 2, self.paired[self.at + 1]
        if self.find(inner, {*names.RELATION_SIGNS, *names.CONNECTIVE_SIGNS, r"\forall", r"\exists", r"\neg"}):
            return True
        signs = any(word in names.RELATION_SIGNS or word[0] == "@" for word in self.words(inner))
        return signs and not self.known(self.peek())

    def product(self, factors: list[Node], first: int) -> Node:
        if len(factors) > 1 and any(factor.op == "dots" for factor in factors):
            return self.make("prod", first, *self.progression(factors, first))
        return factors[0] if len(factors) == 1 else self.make("mul", first, *factors)

    def function(self) -> Node:
        first, text = self.at, self.peek()
        self.at += 1
        op = names.FUNCTIONS.get(text) or names.CALLED_LETTERS.get(text, "apply")
        lowered, power = self.scripts()
        if self.words(power) == ["-", "1"]:
            if op not in _INVERSES:
                self.fail("this may be an inverse function or a reciprocal; write it out", first, self.at)
            op, power = _INVERSES[op], None
        if lowered and op not in ("log", "var", "cov"):
            self.fail(f"`{text}` takes no subscript", *lowered)
        bracketed = self.peek() in BRACKETS
        arguments = self.items(self.brackets()) if bracketed else [self._bare_operand(first)]
        if op == "apply":
            arguments.insert(0, self.make("sym", first, text=text))
        elif op == "diag" and len(arguments) > 1:
            arguments = [self.make("tuple", first, *arguments)]
        elif op == "cov" and len(arguments) == 1:
            op = "var"
        elif len(arguments) != _ARGUMENTS.get(op, 1):
            self.fail(f"`{text}` takes {_ARGUMENTS.get(op, 1)} argument(s)", first, self.at)
        if op == "log" and bracketed and self.peek() in ("^", "!"):
            self.fail(r"this may mean (\log(x))^p or \log((x)^p); bracket the one that is meant", first, self.at + 1)
        tree = self.spectral(op, first, *arguments)
        if lowered and op == "log":
            tree = self.make("div", first, tree, self.make("log", first, self.within(lowered, self.expression)))
        return self.raised(tree, power, first) if power else tree

    def at_eigenvalue(self) -> bool:
        r"""Whether this is `\lambda_{\max}(A)` or, under a sum over i, `\lambda_i(A)`; likewise with `\sigma`."""
        name = names.read_name(self.texts, self.paired, self.at, self.stop)
        if not name or name.stem not in names.SPECTRA or self.known(name.whole) or self.peek(name.end - self.at) != "(":
            return False
        words = self.words(name.lowered)
        capital = any(
            text.rpartition(" ")[2].lstrip("\\")[:1].isupper() for text in self.words((name.end, self.paired[name.end]))
        )
        counted = len(words) == 1 and words[0] in self.bound and not self.known(name.stem)
        return words in ([r"\max"], [r"\min"], [r"\text{max}"], [r"\text{min}"]) or (counted and capital)

    def eigenvalue(self) -> Node:
        first, name = self.at, self.name()
        matrix = self.within(self.brackets(), self.expression)
        if end := next((end for end in ("max", "min") if end in name.subscript), ""):
            return self.make(names.SPECTRA[name.stem], first, matrix, text=end)
        return self.make(names.SPECTRA[name.stem], first, matrix, self.within(name.lowered, self.expression))

    def _bare_operand(self, first: int) -> Node:
        r"""In `\sin 2\pi x\cos y` an operand runs over letters and numbers, up to an operator or a space."""
        start, grouped = self.at, self.peek() == "{" or self.at_operator()
        if self.accept("-"):
            return self.make("neg", start, self.factor())
        factors = [self.factor()]
        while not grouped and self.at_factor() and not self.at_operator() and not self.tokens[self.at].gap:
            if self.at in self.differentials or self.peek() == r"\ldots":
                break
            if not (names.is_letter(self.peek()) or self.peek() in names.ACCENTS) or factors[-1].op == "div":
                self._unclear(first, self.peek())
            factors.append(self.factor())
        if self.peek() == "/" and not grouped:
            # `\log p/n` and `\sin x/x` divide the value, but `\log p/q` and `\log 1/\delta` may divide the operand.
            usual = self.peek(1) in ("n", r"\sqrt", self.texts[start], *names.PREFIXES)
            usual = usual or self.texts[first] in (r"\det", r"\dim") or names.is_word(self.texts[first])
            if not usual or (factors[0].op == "num" and self.peek(1) not in names.PREFIXES):
                self._unclear(first, "/" + self.peek(1))
        return self.product(factors, start)

    def _unclear(self, first: int, rest: str) -> None:
        written = self.source(first, self.at)
        self.fail(f"`{rest}` may be inside or outside the operand of `{written}`; add brackets", first, self.at + 1)

    def event(self) -> Node:
        first = self.at
        self.at += 1
        if self.accept("_"):
            self.argument()
        if self.peek() not in BRACKETS:
            self.fail("a probability needs its event in brackets", first)
        event, given = self._conditioned(self.brackets())
        if given is None:
            return self.make("prob", first, event)
        both = self.make("prob", first, self.make("and", first, event, given))
        return self.make("div", first, both, self.make("prob", first, given))

    def _conditioned(self, inner: Range) -> tuple[Node, Node | None]:
        body, *given = self.cut(inner, r"\mid", "|")
        condition = self.within((given[0][0], inner[1]), self.statement) if given else None
        if condition and not is_proposition(condition):
            self.fail("only conditioning on an event can be read, such as X>0", given[0][0], inner[1])
        return self.within(body, self.statement), condition

    def expectation(self) -> Node:
        first = self.at
        self.at += 1
        lowered, power = self.scripts()
        if lowered and self.find(lowered, names.RELATION_SIGNS):
            self.fail("state the law in a hypothesis of its own", *lowered)
        start, opener, given = self.at, self.peek(), None
        if opener in BRACKETS:
            body, given = self._conditioned(self.brackets())
            if self.peek() == "^" and body.op == "add" and opener == "[" and self.peek(1) == "2":
                self.fail("this may be the square of the mean or the mean of the square; add brackets", first, self.at)
            if opener == "(" and not given and self.peek() in ("^", "_", "(") and body.op in ("add", "sum"):
                body = self._run([self.postfix(body, start)], start)
            elif opener == "(" and self.peek() == "^" and self.peek(1) == "2" and body.op in ("mul", "div"):
                self.fail("this may be the square of the mean or the mean of the square; add brackets", first, self.at)
        else:
            body = self._run([self.factor()], start)
            if self.peek() in ("/", r"\cdot") and self.type(Node("sym", text=self.peek(1))).random:
                self._unclear(first, self.peek() + self.peek(1))
        if given:
            weighted = self.make("mul", first, body, self.make("indicator", first, given))
            return self.make("div", first, self.make("expect", first, weighted), self.make("prob", first, given))
        tree = self.make("expect", first, body)
        return self.raised(tree, power, first) if power else tree

    def _run(self, factors: list[Node], first: int) -> Node:
        """The factors under an expectation without brackets, up to the next E, P or variance."""
        while self.at_factor() and not (self.at_expectation() or self.at_event() or self.at in self.differentials):
            if self.peek() in (r"\mathbb P", r"\operatorname{Var}", r"\operatorname{Cov}"):
                break
            factors.append(self.factor())
        return self.product(factors, first)

    def postfix(self, tree: Node, first: int) -> Node:
        previous = ""
        while sign := self.accept("^", "_", "!", "'"):
            if sign == previous and sign != "'":
                self.fail(f"`{sign}` twice in a row is unclear; add brackets", self.at - 1)
            previous = sign
            if sign == "^":
                tree = self.raised(tree, self.argument(), first)
            elif sign == "!":
                if self.peek() == "=" and self.latex[self.tokens[self.at].start - 2 :].startswith(" !="):
                    self.fail(r"`!=` may be a factorial or an inequality; write \ne", self.at - 1)
                tree = self.make("factorial", first, tree)
            elif sign == "'":
                tree = self._primed_group(tree, first)
            elif self.words(lowered := self.argument()) in (["+"], ["-"]):
                tree = self.part(tree, self.texts[lowered[0]], first)
            elif self._names_entries(tree, lowered):
                if "=" in self.words(lowered) and self.accept("^"):
                    self.argument()
            else:
                tree = self.call(self.component(tree, lowered, first), first)
        return tree

    def _names_entries(self, tree: Node, lowered: Range) -> bool:
        """Whether a subscript only lists the indices of the number before it, as in `(a_ib_j)_{i,j=1}^n`."""
        letters = [word for word in self.words(self.cut(lowered, "=")[0]) if word != ","]
        listed = len(letters) == 2 and tree.free.issuperset(letters) and not any(each in self.bound for each in letters)
        return listed and self.type(tree).kind in ("real", "integer")

    def _primed_group(self, tree: Node, first: int) -> Node:
        kind, order = self.type(tree).kind, 1
        if kind in ("vector", "matrix"):
            return self.make("transpose", first, tree)
        while self.accept("'"):
            order += 1
        if kind == "function":
            return self.call(self.make("prime", first, tree, self.number(order, first)), first)
        if len(tree.free) != 1:
            self.fail(r"name the variable of this derivative, as in \frac{d}{dx}", first, self.at)
        return self.make(
            "derivative", first, tree, self.make("sym", first, text=min(tree.free)), self.number(order, first)
        )

    def indicator(self) -> Node:
        """The indicator of an event, or else a vector of ones or zeros."""
        first, text = self.at, self.peek()
        bracketed = self.at_event((text,))
        self.at += 1
        if bracketed:
            return self.make("indicator", first, self.within(self.brackets(), self.statement))
        parts = [self.within(self.argument(), self.statement)] if self.accept("_") else []
        if parts and is_proposition(parts[0]):
            return self.make("indicator", first, *parts)
        if parts and self.peek() == "(" and self.type(region := self.as_set(parts[0])).kind == "set":
            point = self.within(self.brackets(), self.expression)
            return self.make("indicator", first, self.make("in", first, point, region))
        return self.make("zeros" if text == r"\mathbf 0" else "ones", first, *parts)
