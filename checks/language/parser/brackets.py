"""What stands in brackets: groups, tuples, intervals, sets, norms, matrices and cases; also number sets and laws."""

from __future__ import annotations

import re

from checks.language import names
from checks.language.parser.cursor import Range
from checks.language.parser.symbols import Symbols
from checks.language.tree import CONNECTIVES, RELATIONS, Node, conjuncts, node, num

DOMAINS = {r"\mathbb R": "R", r"\mathbb N": "N", r"\mathbb Z": "Z"}
GIVEN = (":", r"\mid", "|")
_GRIDS = ("pmatrix", "bmatrix", "matrix", "smallmatrix", "array", "vmatrix")


def is_proposition(tree: Node) -> bool:
    return tree.op in RELATIONS or tree.op in CONNECTIVES or tree.op in ("forall", "exists")


class Brackets(Symbols):
    def group(self) -> Node:
        first, opener = self.at, self.peek()
        inner = self.brackets()
        ends = opener + self.texts[inner[1]]
        if opener == "{" and len(halves := self.cut(inner, r"\choose", r"\over")) == 2:
            op = "binom" if self.texts[halves[0][1]] == r"\choose" else "div"
            return self.make(op, first, *(self.within(half, self.expression) for half in halves))
        if opener == r"\{" and not self.find(inner, (r"\forall", r"\exists")) and self.find(inner, GIVEN):
            return self._set_builder(inner, first)
        if ends == r"\{\}" and inner[0] == inner[1]:
            return self.make("set", first)
        if self.find(inner, {*names.RELATION_SIGNS, r"\forall", r"\exists", r"\mapsto"}):
            items = [self.within(inner, self.statement)]
        else:
            items = self.items(inner)
        if len(items) == 1 and ends not in ("(]", "[)"):
            return self.make(items[0].op, first, *items[0].args, text=items[0].text)
        if opener == r"\{":
            return self.listed(items, first)
        if len(items) == 2 and ends in ("[]", "(]", "[)"):
            return self.make("interval", first, *items, text=ends)
        if ends not in ("()", "[]"):
            self.fail("these brackets make neither a tuple nor an interval", first, self.at)
        return self.make("tuple", first, *items)

    def listed(self, items: list[Node], first: int) -> Node:
        r"""The set of these items; `1,2,\ldots,n` is a range of integers."""
        if all(item.op != "dots" for item in items):
            return self.make("set", first, *items)
        last = self.make("const", first, text="inf") if items[-1].op == "dots" else items.pop()
        shown = items[:-1]
        steps = [item.text for item in shown]
        consecutive = all(step.isdecimal() and int(step) == int(steps[0]) + k for k, step in enumerate(steps))
        if not shown or any(item.op == "dots" for item in shown) or not (len(shown) == 1 or consecutive):
            self.fail(r"dots can be read here only in a run of integers, such as 1,\ldots,n", first, self.at)
        return self.integers(shown[0], last, first)

    def integers(self, low: Node, high: Node, first: int) -> Node:
        interval = self.make("interval", first, low, high, text="[)" if high.text == "inf" else "[]")
        return self.make("cap", first, self.make("domain", first, text="Z"), interval)

    def as_set(self, tree: Node) -> Node:
        r"""Read again where a set is wanted: `(a,b)` is an interval, `\{a\}` a singleton and `[n]` is 1 to n."""
        first = self.place(tree)
        whole = first in self.paired and self.span(first, self.paired[first] + 1) == tree.span
        if tree.op == "tuple" and len(tree.args) == 2:
            return Node("interval", tree.args, "()", tree.span)
        if tree.op == "cup" and tree.args == (Node("domain", text="N"), node("set", num(0))):
            return tree.args[0]
        if tree.op == "pow" and (base := self.as_set(tree.args[0])) is not tree.args[0]:
            return tree.with_args((base, tree.args[1]))
        if whole and tree.op != "slot" and self.type(tree).kind != "set":
            if self.texts[first] == r"\{":
                return Node("set", (tree,), "", tree.span)
            if self.texts[first] == "[":
                return self.integers(self.number(1, first), tree, first)
        return tree

    def _set_builder(self, inner: Range, first: int) -> Node:
        bar = self.find(inner, GIVEN)[0]
        head = self.within((inner[0], bar), self.proposition)
        symbol = head.args[0] if head.op == "in" else head
        if symbol.op != "sym":
            self.fail(r"a set is read in the form \{x\in S: condition\}", inner[0], bar)
        with self.binding([symbol]):
            conditions = conjuncts(self.within((bar + 1, inner[1]), self.statement))
        conditions = [head, *conditions] if head.op == "in" else conditions
        return self.make("setof", first, self.make("tuple", first, symbol), self.make("and", first, *conditions))

    def enclosed(self, op: str) -> Node:
        first = self.at
        inner = self.within(self.brackets(), self.expression)
        if op == "abs":
            op = {"matrix": "det", "vector": "norm"}.get(self.type(inner).kind, op)
        return self.make(op, first, inner)

    def norm(self) -> Node:
        first = self.at
        inner = self.brackets()
        lowered, power = self.scripts()
        words = self.words(lowered)
        name = r"\|\cdot\|" + names.script("_", words)
        if self.words(inner) == [r"\cdot"]:
            tree = self.make("sym", first, text=name)
        else:
            tree = self.within(inner, self.expression)
            label = re.sub(r"\\(?:text|operatorname|ell[_^])|[{}]", "", "".join(words))
            if name in self.notation:
                tree = self.make("apply", first, self.make("sym", first, text=name), tree)
            elif not lowered or label in ("2", "F", "op"):
                tree = self.make("norm", first, tree, text=label)
            elif self.type(weight := self.make("sym", lowered[0], text=names.join(words))).kind == "matrix":
                tree = self.make(
                    "sqrt", first, self.make("mul", first, self.make("transpose", first, tree), weight, tree)
                )
            elif self.find(lowered, ",") or any(word.startswith((r"\math", r"\text", "*")) for word in words):
                self.fail(f"the norm `{name}` is not defined", *lowered)
            else:
                start = lowered[0] + 2 * (words[:2] in ([r"\ell", "_"], [r"\ell", "^"]))
                tree = self.make("norm", first, tree, self.within((start, lowered[1]), self.expression))
        return self.raised(tree, power, first) if power else tree

    def inner_product(self) -> Node:
        first = self.at
        sides = self.items(self.brackets())
        if len(sides) != 2:
            self.fail("an inner product takes two arguments", first, self.at)
        if not self.accept("_"):
            return self.make("inner", first, *sides)
        words = self.words(self.argument())
        name = r"\langle\cdot,\cdot\rangle" + names.script("_", words)
        if name in self.notation:
            return self.make("apply", first, self.make("sym", first, text=name), *sides)
        if words != ["F"]:
            self.fail(f"the inner product `{name}` is not defined", first, self.at)
        return self.make("tr", first, self.make("mul", first, self.make("transpose", first, sides[0]), sides[1]))

    def environment(self) -> Node:
        first, kind = self.at, self.peek()[len(r"\begin{") : -1]
        rows = [self.cut(row, "&") for row in self.cut(self.brackets(), "\\\\") if row[0] < row[1]]
        if kind not in (*_GRIDS, "cases", "dcases") or not rows:
            self.fail(f"the environment `{kind}` is empty or cannot be read", first)
        if kind not in _GRIDS:
            return self._cases(rows, first)
        if len({len(row) for row in rows}) > 1:
            self.fail("the rows of this matrix differ in length", first, self.at)
        entries = [self.make("tuple", first, *(self.within(cell, self.expression) for cell in row)) for row in rows]
        tree = self.make("matrix", first, *entries)
        return self.make("det", first, tree) if kind == "vmatrix" else tree

    def _cases(self, rows: list[list[Range]], first: int) -> Node:
        parts = []
        for row in rows:
            if len(row) != 2:
                self.fail("each case is a value, then &, then a condition", row[0][0], row[-1][1])
            value, (start, end) = ((a, b - (self.texts[b - 1] in (",", ".", ";") and b > a)) for a, b in row)
            parts.append(self.within(value, self.expression))
            if row is rows[-1] and re.match(r"\\text\{(otherwise|else)", self.texts[start]) and end == start + 1:
                break
            start += start < end and self.texts[start] in (r"\text{if}", r"\text{when}", r"\forall")
            parts.append(self.within((start, end), self.statement))
        return self.make("cases", first, *parts)

    def domain(self) -> Node:
        r"""`\mathbb R` and its kin, with a sign below or above and dimensions above."""
        first, letter = self.at, DOMAINS[self.peek()]
        self.at += 1
        lowered, power = self.scripts()
        if not lowered and self.words(power)[:1] in (["+"], ["*"], [">"], [r"\ge"]):
            lowered, power = power, None
        tree = self.make("domain", first, text=letter)
        if lowered and not (letter == "N" and self.words(lowered) == ["0"]):
            sign = self.words(lowered)
            if sign[:1] in ([">"], [r"\ge"]):
                low, strict = self.within((lowered[0] + 1, lowered[1]), self.expression), sign[0] == ">"
            elif sign in (["+"], ["+", "+"]) or (sign == ["*"] and letter == "N"):
                below = self.texts[lowered[0] - 1] == "_" or self.texts[lowered[0] - 2] == "_"
                low, strict = self.number(0, first), not (letter == "R" and sign == ["+"] and below)
            else:
                self.fail(r"write the restriction as in \mathbb R_{>0} or \mathbb Z_{\ge0}", first, self.at)
            ray = self.make(
                "interval", first, low, self.make("const", first, text="inf"), text="()" if strict else "[)"
            )
            tree = ray if letter == "R" else self.make("cap", first, tree, ray)
        if not power:
            return tree
        sizes = [self.within(size, self.expression) for size in self.cut(power, r"\times")]
        if tree.op == "domain" and letter == "R":
            return self.make("space", first, *sizes)
        if len(sizes) > 1:
            self.fail(r"only \mathbb R takes two dimensions; restrict the entries in a hypothesis", first, self.at)
        return self.make("pow", first, tree, *sizes)

    def law(self) -> Node:
        first, text = self.at, self.peek()
        word = re.sub(r"\\(?:operatorname|text|math[a-z]+ )|[\\{}-]", "", text).lower()
        if len(word) == 1 and names.is_letter(self.peek(1)):
            while names.is_letter(self.peek(1)):
                self.at += 1
                word += self.peek().lower()
        if text.startswith("@") or not text:
            return self.factor()
        self.at += 1
        lowered, power = self.scripts()
        law = names.LAWS.get(word + "".join(self.words(power)))
        if law is None:
            self.fail(f"unknown law; the laws are {', '.join(sorted(names.LAW_PARAMETERS))}", first, self.at)
        parameters = self.items(lowered) if lowered and law != "normal" else []
        if law == "uniform" and self.peek() == r"\{":
            if "".join(self.words(self.brackets())).replace("+", "") not in ("-1,1", "1,-1", r"\pm1"):
                self.fail("only the uniform laws on an interval and on the two signs can be read", first, self.at)
            law = "rademacher"
        if self.peek() in ("(", "["):
            parameters += self.items(self.brackets())
        if law == "uniform" and len(parameters) == 1 and parameters[0].op in ("interval", "tuple"):
            parameters = list(parameters[0].args)
        if word == "b" and len(parameters) == 1:
            law = "bernoulli"
        if len(parameters) != names.LAW_PARAMETERS[law]:
            self.fail(f"the {law} law takes {names.LAW_PARAMETERS[law]} parameters", first, self.at)
        # Authors who give these laws other parameters show it by the usual letters.
        letters = [parameter.text for parameter in parameters]
        if law == "gamma" and letters == ["k", r"\theta"]:
            parameters[1] = self.make("div", first, self.number(1, first), parameters[1])
        elif (law, letters[:1]) in (("pareto", [r"\alpha"]), ("weibull", ["k"])):
            parameters.reverse()
        return self.make("law", first, *parameters, text=law)
