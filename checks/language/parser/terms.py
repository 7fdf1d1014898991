"""Arithmetic: sums, products and quotients, and the choice of rule for each factor."""

from __future__ import annotations

from checks.language import names
from checks.language.parser.binders import Binders
from checks.language.parser.brackets import DOMAINS
from checks.language.parser.cursor import MAX_DIGITS
from checks.language.tokens import WIDE
from checks.language.tree import BINDERS, Node, substitute

SIGNS = frozenset({*names.RELATION_SIGNS, *names.VAGUE_SIGNS})
_ENCLOSURES = {"|": "abs", r"\lfloor": "floor", r"\lceil": "ceil"}


class Terms(Binders):
    def expression(self) -> Node:
        first = self.at
        terms: list[Node] = []
        loose: set[str] = set()
        while not terms or self.peek() in ("+", "-"):
            start, sign = self.at, self.accept("+", "-")
            term = self.term()
            if self.peek() == "|" and self.peek(1) == "_":
                term = self._evaluated(term, terms, start)
            if leaked := loose & {*term.free, *(name.rpartition("_")[2] for name in term.free - self.notation.keys())}:
                message = (
                    f"`{min(leaked)}` is bound in an earlier term; if that operator reaches here, bracket its body"
                )
                self.fail(message, start, self.at)
            loose |= self._left_open(term) - {*self.bound, *self.notation, *self.guessed}
            terms.append(self.make("neg", start, term) if sign == "-" else term)
        if len(terms) > 1 and any(term.op == "dots" for term in terms):
            return self.make("sum", first, *self.progression(terms, first))
        return terms[0] if len(terms) == 1 else self.make("add", first, *terms)

    def _left_open(self, term: Node) -> set[str]:
        """The symbols bound by operators at the end of a term, which might be meant to reach further."""
        found: set[str] = set()
        while term.args and term.span and self.latex[term.span[0]] not in "([{":
            if term.op in BINDERS and term.op not in ("integral", "setof"):
                found.update(term.bound)
            elif term.op != "mul":
                break
            term = term.args[-1]
        return found

    def term(self) -> Node:
        first = self.at
        factors = [self._signed()]
        while True:
            start = self.at
            if self.accept("/"):
                factors = [self.make("div", first, self.product(factors, first), self._signed())]
                if self.at_factor() and self.peek() not in (*names.BIG_OPERATORS, r"\int") and not self._at_d():
                    below, rest = self.source(start + 1, self.at), self.source(self.at, 0)
                    message = f"this may mean /({below} {rest}...) or (.../{below}) {rest}; add brackets or use \\frac"
                    self.fail(message, start, self.at + 1)
            elif sign := self.accept(*names.PRODUCT_SIGNS):
                left, after = self.product(factors, first), self.at
                right = [self.factor()]
                while self.at_factor():
                    right.append(self.factor())
                factors = [self.make(names.PRODUCT_SIGNS[sign], first, left, self.product(right, after))]
            elif sign := self.accept(r"\cdot", r"\times", "*"):
                factors.append(self._signed())
                if all(self.type(factor).kind == "vector" for factor in factors[-2:]) and sign == r"\cdot":
                    factors[-2:] = [self.make("inner", first, *factors[-2:])]
            elif self._at_d():
                self.at += 2
            elif self.at_factor():
                factors.append(self._beside(factors[-1]))
            else:
                return self.product(factors, first)

    def _evaluated(self, tree: Node, earlier: list[Node], first: int) -> Node:
        self.at += 2
        point = self.within(self.argument(), self.proposition)
        if point.op != "eq" or point.args[0].op != "sym" or self.peek() == "^":
            self.fail("a value at a point is read in the form f|_{x=a}", first, self.at)
        if any(point.args[0].text in term.free for term in earlier):
            self.fail("the bar may reach the earlier terms or not; add brackets", first, self.at)
        value = substitute(tree, {point.args[0].text: point.args[1]})
        return self.make(value.op, first, *value.args, text=value.text)

    def _at_d(self) -> bool:
        return self.at in self.differentials and self.at < self.stop

    def _signed(self) -> Node:
        first = self.at
        if self._at_d():
            self.at += 2
            return self.number(1, first)
        return self.make("neg", first, self.factor()) if self.accept("-") else self.factor()

    def _beside(self, left: Node) -> Node:
        """A factor that follows another with no sign between them."""
        start, before, text = self.at, self.texts[self.at - 1], self.peek()
        if self.tokens[start].gap == WIDE:
            self.fail("a wide space parts two formulas; give them one at a time")
        right = self.factor()
        plain = left.op == "num" and names.is_number(before)
        if plain and names.is_number(text):
            self.fail(r"two numbers stand side by side; put \cdot between them", start - 1, self.at)
        if plain and text == r"\frac" and all(arg.op == "num" for arg in right.args):
            self.fail(
                r"this may be a mixed number or a product; put + or \cdot before the fraction", start - 1, self.at
            )
        if plain and text == "e" and (names.is_number(self.peek()) or (before == "1" and self.peek() == "-")):
            self.fail(r"write a power of ten as in 2\cdot10^{-3}", start - 1, self.at + 1)
        named = left.op == "sym" and before != ")" and not self.tokens[start].gap
        if named and text in ("(", "[") and self.paired[start] == self.at - 1:
            needless = right.op in ("sym", "num", "index", "tuple") and not self.known(left.text)
            if needless or (self.type(left).points and right.op in ("sym", "index", "apply")):
                message = rf"this may be a call or a product; define `{left.text}` as a function, or write \cdot"
                self.fail(message, start - 1, self.at)
        return right

    def factor(self) -> Node:
        first = self.at
        with self.nested():
            return self.postfix(self._primary(), first)

    def _primary(self) -> Node:
        first, text = self.at, self.peek()
        if text in ("(", "[", "{", r"\{"):
            return self.call(self.group(), first)
        if text in _ENCLOSURES:
            return self.enclosed(_ENCLOSURES[text])
        if text in (r"\mathbf 1", r"\mathbf 0") or self.at_event(("I", "1", r"\mathbf I")):
            return self.indicator()
        lowered = text in ("1", "I") and self.peek(1) == "_" and self.peek(2) == "{"
        if lowered and not SIGNS.isdisjoint(self.texts[first + 2 : self.paired[first + 2]]):
            return self.indicator()
        if text == r"\mathbb P" or self.at_event():
            return self.event()
        if self.at_expectation():
            return self.expectation()
        if self.at_eigenvalue():
            return self.eigenvalue()
        if text in DOMAINS:
            return self.domain()
        if text in names.BIG_OPERATORS:
            return self.big_operator()
        if text.startswith(r"\begin{"):
            return self.environment()
        if text in names.FUNCTIONS or text == r"\dim" or self._at_named_function():
            return self.function()
        rules = {r"\|": self.norm, r"\langle": self.inner_product, r"\frac": self.fraction, r"\nabla": self.gradient}
        rules |= {r"\int": self.integral, r"\lim": self.limit, r"\sqrt": self._root, r"\binom": self._binomial}
        if text in rules:
            return rules[text]()
        if text.startswith(r"\text{") and not (self.known(text) or text.startswith(r"\text{const")):
            self.fail(f"the words `{text[6:-1]}` cannot be read as mathematics")
        if names.is_letter(text) or names.is_word(text) or text in names.ACCENTS:
            return self.symbol()
        return self._leaf()

    def _at_named_function(self) -> bool:
        text = self.peek()
        if text.startswith(r"\operatorname"):
            return (self.peek(1) != "_" or self.peek(2) in ("+", "-")) and (self.peek(1) == "(" or not self.known(text))
        if text not in names.CALLED_LETTERS or self.known(text):
            return False
        raised = self.peek(1) == "^" and self.peek(2) and self.peek(2) != r"\top"
        after = names.argument(self.texts, self.paired, self.at + 2)[2] - self.at if raised else 1
        return self.peek(after) == "("

    def _leaf(self) -> Node:
        first, text = self.at, self.peek()
        if names.is_number(text):
            if len(text) > MAX_DIGITS:
                self.fail(f"a number may have at most {MAX_DIGITS} digits")
            op = "num"
        elif text.startswith("@") and text.endswith(";"):
            op, text = "slot", text[1:-1]
        elif text in (r"\infty", r"\ldots", r"\emptyset"):
            op, text = {r"\infty": ("const", "inf"), r"\ldots": ("dots", ""), r"\emptyset": ("set", "")}[text]
        else:
            self.unexpected()
        self.at += 1
        return self.make(op, first, text=text)

    def _root(self) -> Node:
        first = self.at
        self.at += 1
        degree = self.within(self.brackets(), self.expression) if self.peek() == "[" else None
        radicand = self.within(self.brackets() if self.peek() == "(" else self.argument(), self.expression)
        if degree is None:
            return self.spectral("sqrt", first, radicand)
        return self.make("pow", first, radicand, self.make("div", first, self.number(1, first), degree))

    def _binomial(self) -> Node:
        first = self.at
        self.at += 1
        parts = self.argument(), self.argument()
        return self.make("binom", first, *(self.within(part, self.expression) for part in parts))
