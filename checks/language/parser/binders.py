"""Operators that bind a variable: sums, products, suprema, limits, integrals and derivatives."""

from __future__ import annotations

from checks.language import names
from checks.language.parser.brackets import GIVEN, is_proposition
from checks.language.parser.cursor import Range
from checks.language.parser.operators import BRACKETS, Operators
from checks.language.tokens import outside
from checks.language.tree import ORDERS, Node, conjuncts, sym

_INDICES = ((sym("i"),), (sym("j"),))


class Binders(Operators):
    def big_operator(self) -> Node:
        first, text = self.at, self.peek()
        self.at += 1
        op, attained = names.BIG_OPERATORS[text], "attained" if text in (r"\max", r"\min") else ""
        lowered, upper = self.scripts()
        if lowered:
            symbols, conditions = self.range(lowered, upper, op in ("sum", "prod"))
            start = self.at
            with self.binding(symbols.args):
                body = self.term()
        elif op in ("sum", "prod"):
            self.fail(rf"say what `{text}` runs over, as in {text}_{{i=1}}^n", first)
        elif upper or self.peek() not in BRACKETS:
            self.fail(f"`{text}` needs a subscript or a list in brackets", first)
        elif bars := self.find(inner := self.brackets(), GIVEN):
            symbols, conditions = self.range((bars[0] + 1, inner[1]), None, False)
            with self.binding(symbols.args):
                body = self.within((inner[0], bars[0]), self.expression)
            return self.make(op, first, symbols, conditions, body, text=attained)
        else:
            return self.extremum("max" if op == "sup" else "min", self.items(inner), first)
        tree = self.make(op, first, symbols, conditions, body, text=attained)
        unbracketed = body.op == "mul" and self.paired.get(start) != self.at - 1
        if unbracketed or (body.op == "div" and self.find((start, self.at), "/")):
            return self._without_tail(tree, first)
        return tree

    def _without_tail(self, tree: Node, first: int) -> Node:
        r"""In `\prod_i a_i\prod_j b_j` the second product stands beside the first; in `\prod_i a_i c`, c may."""
        symbols, conditions, body = tree.args
        *own, last = body.args
        if not last.free.isdisjoint(tree.bound):
            return tree
        if self.texts[self.place(last)] in (*names.BIG_OPERATORS, r"\int"):
            inner = self.make(tree.op, first, symbols, conditions, self.product(own, first), text=tree.text)
            return self.make(body.op, first, inner, last)
        if tree.op == "prod" and not body.free.isdisjoint(tree.bound):
            self.fail("the last factor may be inside or outside the product; add brackets", first, self.at)
        return tree

    def extremum(self, op: str, items: list[Node], first: int) -> Node:
        if any(item.op == "dots" for item in items):
            return self.make("sup" if op == "max" else "inf", first, *self.progression(items, first), text="attained")
        if len(items) == 1:
            self.fail(f"`\\{op}` needs a subscript or at least two arguments", first, self.at)
        return self.make(op, first, *items)

    def range(self, lowered: Range, upper: Range | None, counted: bool) -> tuple[Node, Node]:
        """The bound symbols and the conditions that a subscript states."""
        first = lowered[0]
        if self.words(lowered)[:1] == [r"\substack"] and self.paired.get(first + 1) == lowered[1] - 1:
            lowered = first + 2, lowered[1] - 1
        head, *rest = self.cut(lowered, *GIVEN, ";", "\\\\")
        words = self.words(head)
        if all(word == "," or names.is_letter(word) for word in words) and counted:
            symbols = [self.make("sym", first, text=word) for word in words if word != ","]
            conditions: list[Node] = []
        elif all(map(self._is_name, self.cut(head, ","))):
            symbols, conditions = [self.within(part, self.variable) for part in self.cut(head, ",")], []
        else:
            with self.binding(Node("sym", text=word) for word in words[:1]):
                stated = self.within(head, self.statement)
            symbols, conditions = self._subjects(stated, counted, head), _ranged(stated)
        if not symbols:
            self.fail("the subscript names no variable", *lowered)
        with self.binding(symbols):
            conditions += [link for part in rest for link in conjuncts(self.within(part, self.statement))]
        if upper:
            top = self.within(upper, self.expression)
            starts = [link for link in conditions if link.op == "eq" and link.args[0] in symbols]
            ranged = [link.args[0] for link in starts] or symbols
            if not starts and not conditions:
                self.fail("an upper limit needs a lower one, as in i=1", first, upper[1])
            limits = [Node("le", link.args[::-1], "", link.span) for link in starts]
            limits += [self.make("le", upper[0], symbol, top) for symbol in ranged]
            conditions = limits + [link for link in conditions if link not in starts]
        conditions = [part for link in conditions for part in _unranged(link, counted or link.args[:1] in _INDICES)]
        return self.make("tuple", first, *symbols), self.make("and", first, *conditions)

    def _is_name(self, part: Range) -> bool:
        name = names.read_name(self.texts, self.paired, *part)
        return name is not None and name.end == part[1]

    def _subjects(self, stated: Node, counted: bool, head: Range) -> list[Node]:
        """The symbols that conditions are about: the middle of a chain, or else the first symbol of a condition."""
        found: list[Node] = []
        parts = stated.args if stated.op == "and" and stated.text != "chain" else (stated,)
        for part in parts:
            if not is_proposition(part):
                self.fail("the subscript must name a variable or state a condition on it", *head)
            if part.text == "chain":
                sides = [link.args[1] for link in part.args[:-1]]
            elif part.op in ORDERS and not part.args[0].free:
                sides = [part.args[1]]
            elif counted and part.op in (*ORDERS, "ne") and {arg.text for arg in part.args} <= {*"ijkl"}:
                # `i<j` runs over pairs, unless one of the two already has a value.
                sides = [arg for arg in part.args if not self._has_value(arg.text, head)] or [part.args[0]]
                self.guessed.update(side.text for side in sides[1:])
            else:
                sides = [part.args[0]]
            for side in sides if not found or part.op in ("in", "eq", "and") or self._twins(part, parts[0]) else ():
                if found and side.op != "sym":
                    continue
                symbols = (n for n in side.walk() if n.op == "sym" and r"\cdot" not in n.text)
                found += [symbol for symbol in [next(symbols, None)] if symbol and symbol not in found]
        return found

    def _has_value(self, name: str, head: Range) -> bool:
        unused = name not in self.texts[head[1] :]
        return name in self.bound or name in self.fixed or (name not in "ij" and (name in self.notation or unused))

    @staticmethod
    def _twins(part: Node, other: Node) -> bool:
        """Whether both came from one list, as in `x,y>0`."""
        return part.op == other.op and part.args[-1] is other.args[-1]

    def limit(self) -> Node:
        first = self.at
        self.at += 1
        lowered = self.argument() if self.accept("_") else (first, first)
        halves = self.cut(lowered, r"\to", r"\downarrow", r"\uparrow")
        if len(halves) != 2:
            self.fail(r"a limit is read in the form \lim_{x\to a}", first, self.at)
        symbol = self.within(halves[0], self.variable)
        (start, end), side = halves[1], {r"\downarrow": "+", r"\uparrow": "-"}.get(self.texts[halves[0][1]], "")
        if end - start > 1 and self.texts[end - 1] in ("+", "-"):
            side, end = self.texts[end - 1], end - 1 - (self.texts[end - 2] in ("^", "_"))
        point = self.within((start, end), self.expression)
        with self.binding([symbol]):
            body = self.term()
        return self.make("limit", first, self.make("tuple", first, symbol), body, point, text=side)

    def integral(self) -> Node:
        first = self.at
        self.at += 1
        lowered, upper = self.scripts()
        limits = [self.within(part, self.expression) for part in (lowered, upper) if part]
        if len(limits) == 1:
            region = self.as_set(limits[0])
            infinity = self.make("const", first, text="inf")
            if upper or not (region.op == "interval" or (region.op, region.text) == ("domain", "R")):
                self.fail("an integral needs both limits, or an interval", first, self.at)
            limits = list(region.args) or [self.make("neg", first, infinity), infinity]
        place = self._differential()
        if place is None:
            return self.make("apply", first, self.make("sym", first, text=r"\int"), self.term(), *limits)
        if not limits:
            self.fail("an integral with a differential needs limits", first)
        saved, self.at = self.at, place + 1
        symbol = self.make("sym", place + 1, text=self.peek())
        self.at = saved
        self.differentials |= {place}
        with self.binding([symbol]):
            if place in outside(self.paired, saved, place + 1) and place > saved:
                body, self.at = self.within((saved, place), self.expression), place + 2
            else:
                body = self.term()
        if symbol.text not in body.free and self.type(body).kind == "function":
            return self.make("apply", first, self.make("sym", first, text=r"\int"), body, *limits)
        return self.make("integral", first, self.make("tuple", first, symbol), body, *limits)

    def _differential(self) -> int | None:
        """The place of this integral's `d`, which may end the numerator of a fraction."""
        inner, found = 0, []
        for k in outside(self.paired, self.at, self.stop):
            if self.texts[k] in names.RELATION_SIGNS:
                break
            inner += self.texts[k] == r"\int"
            numerator = self.texts[k] == "{" and self.texts[k - 1] == r"\frac"
            place = self.paired[k] - 2 if numerator else k
            d, letter, after = [*self.texts[place : min(place + 3, self.stop)], "", ""][:3]
            if d == "d" and names.is_letter(letter) and after not in ("^", "_") and self.texts[place - 1] not in "^_":
                # In `\int d\,x\,dx` the first d is a factor; in `\int dx\,x` it is not.
                if not inner and not (names.is_letter(after) or after == "("):
                    return place
                found += [] if inner else [place]
                inner = max(inner - 1, 0)
        return found[0] if found else None

    def fraction(self) -> Node:
        first = self.at
        self.at += 1
        top, bottom = self.argument(), self.argument()
        d = self.texts[top[0]]
        if d in ("d", r"\partial") and self.texts[bottom[0]] == d and bottom[1] - bottom[0] > 1:
            second = self.texts[bottom[0] + 1]
            if names.is_letter(second) and (d != "d" or not self.known(d) or top[1] - top[0] == 1):
                return self._derivative(top, bottom, first)
        return self.make("div", first, self.within(top, self.expression), self.within(bottom, self.expression))

    def gradient(self) -> Node:
        first = self.at
        self.at += 1
        lowered, power = self.scripts()
        if power and self.words(power) != ["2"]:
            self.fail("only a gradient and a Hessian can be read", *power)
        called = self.type(Node("sym", text=self.peek())).kind == "function"
        body = self.symbol() if called else self.term()
        if lowered:
            variable = self.within(lowered, self.variable)
        elif called and len(body.args) == 2 and body.op == "apply" and body.args[1].op == "sym":
            variable = body.args[1]
        else:
            self.fail(r"name the variable, as in \nabla_x", first)
        for _ in range(2 if power else 1):
            body = self.make("derivative", first, body, variable, self.number(1, first))
        return body

    def _derivative(self, top: Range, bottom: Range, first: int) -> Node:
        d = self.texts[top[0]]

        def order() -> Node:
            return self.within(self.argument(), self.expression) if self.accept("^") else self.number(1, self.at)

        def variables() -> list[tuple[Node, Node]]:
            found = []
            while self.accept(d):
                start = self.at
                variable, _ = self.resolved(self.name(), start)
                if (variable.args[0] if variable.op == "index" else variable).op != "sym":
                    self.fail("a derivative is taken in a symbol or a component", start, self.at)
                found.append((variable, order()))
            return found

        total, body = self.within((top[0] + 1, top[1]), lambda: (order(), self.term() if self.peek() else None))
        steps = self.within(bottom, variables)
        counts = [k.text for _, k in steps]
        summed = all(map(str.isdecimal, counts)) and str(sum(map(int, counts))) == total.text
        if not (summed or [k for _, k in steps] == [total]):
            self.fail("the orders above and below the line differ", first, self.at)
        if body and len(steps) == 1 and self.type(body).kind == "function":
            body = self.make("apply", first, body, steps[0][0])
        elif body and body.op == "sym" and body not in (variable for variable, _ in steps):
            self.fail(f"write out how `{body.text}` depends on the variable", first, self.at)
        if body is None:
            start, body = self.at, self.term()
            closed = self.paired.get(start, self.at) + 1
            grouped = self.texts[start] in BRACKETS and closed < self.at and self.texts[closed] != "^"
            later = body.args[1:] if body.op == "mul" and closed != self.at else ()
            if any(part.op == "derivative" or (grouped and steps[0][0].text in part.free) for part in later):
                self.fail("the later factors may be inside or outside the derivative; add brackets", first, self.at)
        for variable, k in reversed(steps):
            if variable.op == "sym":
                body = self.make("derivative", first, body, variable, k)
            elif k.text not in ("1", "2"):
                self.fail("a derivative in a component is read up to the second order", first, self.at)
            for _ in range(int(k.text) if variable.op == "index" else 0):  # it is a component of the gradient
                gradient = self.make("derivative", first, body, variable.args[0], self.number(1, first))
                body = self.make("index", first, gradient, *variable.args[1:])
        return body


def _ranged(stated: Node) -> list[Node]:
    r"""The conditions of a subscript. In `1\le i\ne j\le n` both limits hold for both indices."""
    links = conjuncts(stated)
    if stated.text == "chain" and len(links) == 3 and links[1].op == "ne":
        (low, i), (j, high) = links[0].args, links[2].args
        links += [links[2].with_args((i, high)), links[0].with_args((low, j))]
    return links


def _unranged(link: Node, counted: bool) -> list[Node]:
    r"""`i\in\{1,\ldots,n\}` as the conditions that `\sum_{i=1}^n` has."""
    if link.op == "in" and link.args[1].op == "cap" and counted:
        symbol, (whole, interval) = link.args[0], link.args[1].args[:2]
        if len(link.args[1].args) == 2 and whole.text == "Z" and interval.op == "interval" and interval.text == "[]":
            return [
                Node("le", pair, "", link.span) for pair in ((interval.args[0], symbol), (symbol, interval.args[1]))
            ]
    return [link]
