"""From LaTeX to a tree: relations, lists and logic. The reading is guided by declared types."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from checks.language import names
from checks.language.notation import Notation
from checks.language.parser.brackets import is_proposition
from checks.language.parser.cursor import Range
from checks.language.parser.terms import SIGNS, Terms
from checks.language.tokens import WIDE, outside, pairs, tokenize
from checks.language.tree import ORDERS, RELATIONS, Node, conjunction, substitute

_QUANTIFIERS = (r"\forall", r"\exists")


def parse(latex: str, notation: Notation | None = None) -> Node:
    """Read the whole formula, or raise a ReadError that locates the cause."""
    parser = Parser(latex, notation or {})
    tree = parser.within((0, parser.stop), parser.statement)
    if fixed := parser.guessed & tree.free:
        parser = Parser(latex, notation or {}, fixed)
        tree = parser.within((0, parser.stop), parser.statement)
    return tree


def is_relation(latex: str) -> bool:
    """Whether a relation sign stands outside all subscripts and brackets, bar one pair around the whole."""
    tokens = tokenize(latex.rstrip(".,; \n"))
    paired = pairs(tokens)
    wrapped = bool(tokens) and tokens[0].text == "(" and paired.get(0) == len(tokens) - 1
    return any(tokens[k].text in SIGNS for k in outside(paired, int(wrapped), len(tokens)))


def split(latex: str) -> list[tuple[int, int]]:
    """The spans of the separate formulas in one display."""
    tokens = tokenize(latex)
    cuts = [0]
    for k in outside(pairs(tokens), 0, len(tokens)):
        text, before = tokens[k].text, tokens[k - 1].text
        worded = text == r"\land" and "and" in latex[tokens[k].start + 5 : tokens[k].end]
        # A row that starts or ends with a sign carries on the formula of the row before.
        carried = not names.starts_operand(text) or text in ("+", "-") or not names.ends_operand(before)
        tail = text == r"\forall" and (before == "," or names.ends_operand(before))
        spaced = tokens[k].gap == WIDE and (before in (",", ";") or not carried)
        if k and (worded or tail or spaced):
            cuts.append(k)
    spans = []
    for first, end in pairwise([*cuts, len(tokens)]):
        part = tokens[first:end]
        while part and part[-1].text in (",", ".", ";"):
            part.pop()
        part = part[1:] if part and part[0].text == r"\land" else part
        if part:
            spans.append((part[0].start, part[-1].end))
    return spans


class Parser(Terms):
    def statement(self) -> Node:
        first = self.at
        last = max(outside(self.paired, first, self.stop), default=first)
        aside = last > first and self.texts[last] == "(" and self.tokens[last].gap and self._ends(last - 1)
        if aside and self.find((first, last), SIGNS) and self.find((last + 1, self.stop - 1), SIGNS):
            return self._for_all((first, last), (last + 1, self.stop - 1))
        tails = [k for k in self.find((first, self.stop), (r"\forall",)) if k > first and self._ends(k - 1)]
        if tails and not self.find((first, tails[-1]), _QUANTIFIERS) and not self.find((tails[-1], self.stop), ":"):
            return self._for_all((first, tails[-1]), (tails[-1] + 1, self.stop))
        items, spaced = [self.proposition()], [False]
        while self.accept(",", ";"):
            spaced.append(bool(self.peek() and self.tokens[self.at].gap))
            self.accept(r"\land")
            items.append(self.proposition())
        if len(items) == 1:
            return items[0]
        if not any(is_proposition(item) for item in items):
            return self.make("tuple", first, *items)
        parts = self._distributed(items, spaced, first)
        return parts[0] if len(parts) == 1 else self.make("and", first, *parts)

    def _for_all(self, claim: Range, tail: Range) -> Node:
        symbols, conditions = self.range(tail, None, False)
        with self.binding(symbols.args), self.nested():
            body = self.within((claim[0], claim[1] - (self.texts[claim[1] - 1] == ",")), self.statement)
        self.at = self.stop
        return self.make("forall", claim[0], symbols, conditions, body)

    def _ends(self, k: int) -> bool:
        return self.texts[k] == "," or (names.ends_operand(self.texts[k]) and self.texts[k] != r"\neg")

    def _distributed(self, items: list[Node], spaced: list[bool], first: int) -> list[Node]:
        r"""Spell out `a,b>0`, `0<a,b<1`, `i=1,\ldots,n` and `x_1,\ldots,x_n>0`."""
        parts: list[Node] = []
        k = 0
        while k < len(items):
            end = next((j for j in range(k, len(items)) if is_proposition(items[j])), None)
            if end is None or (end > k and items[end].op not in RELATIONS and items[end].text != "chain"):
                self.fail("this list has a term that no relation covers", first, self.at)
            subjects, relation, k = items[k:end], items[end], end + 1
            end = next((j for j in range(k, len(items)) if is_proposition(items[j])), len(items))
            terms = items[k:end]
            if relation.op == "eq" and terms and (end == len(items) or any(term.op == "dots" for term in terms)):
                relation = self.make("in", first, relation.args[0], self.listed([relation.args[1], *terms], first))
                k = end
            elif not subjects and relation.op in ORDERS and relation.args[0].op != "sym":
                low, middle = relation.args[0], [relation.args[1], *terms]
                closing = items[end] if end < len(items) and not spaced[end] else None
                rising = closing and closing.op in ORDERS and closing.op[0] == relation.op[0]
                if closing and rising and not low.free and middle[0].op in ("sym", "index"):
                    if closing.args[0].op in ("sym", "index"):
                        middle.append(closing.args[0])
                        parts += self._each(middle, lambda x: self._between(relation, x, closing), first)  # noqa: B023
                        k = end + 1
                        continue
                elif terms and end == len(items):
                    parts += self._each(middle, lambda x: relation.with_args((low, x)), first)  # noqa: B023
                    break
            if not subjects:
                parts.append(relation)
            elif relation.text == "chain":
                self.fail("a list cannot start a chain; state each relation by itself", first, self.at)
            else:
                parts += self._each([*subjects, relation.args[0]], _with_subject(relation), first)
        return parts

    def _between(self, lower: Node, middle: Node, upper: Node) -> Node:
        links = lower.with_args((lower.args[0], middle)), upper.with_args((middle, upper.args[1]))
        return Node("and", links, "chain", lower.span)

    def _each(self, subjects: list[Node], claim: Callable[[Node], Node], first: int) -> list[Node]:
        if all(subject.op != "dots" for subject in subjects):
            return [claim(subject) for subject in subjects]
        symbols, conditions, general = self.progression(subjects, first)
        return [self.make("forall", first, symbols, conditions, claim(general))]

    def proposition(self) -> Node:
        first = self.at
        if arrows := self.find((first, self.stop), (r"\mapsto",)):
            head = (first + 1, arrows[0] - 1) if self.paired.get(first) == arrows[0] - 1 else (first, arrows[0])
            symbols = [self.within(part, self.variable) for part in self.cut(head, ",")]
            self.at = arrows[0] + 1
            with self.binding(symbols), self.nested():
                return self.make("lambda", first, self.make("tuple", first, *symbols), self.proposition())
        left = self._joined(r"\lor", lambda: self._joined(r"\land", self._negation))
        if sign := self.accept(r"\implies", r"\iff"):
            with self.nested():
                right = self.proposition()
            return self.make(names.CONNECTIVE_SIGNS[sign], first, left, right)
        return left

    def _joined(self, sign: str, rule: Callable[[], Node]) -> Node:
        first = self.at
        parts = [rule()]
        while self.accept(sign):
            parts.append(rule())
        if len(parts) == 1:
            return parts[0]
        op = names.CONNECTIVE_SIGNS[sign]
        if not any(self._truth(part) for part in parts):
            op = "min" if op == "and" else "max"
        return self.make(op, first, *parts)

    def _truth(self, tree: Node) -> bool:
        undeclared = tree.op == "apply" and tree.args[0].text not in self.notation
        return is_proposition(tree) or tree.op == "slot" or undeclared or self.type(tree).kind == "boolean"

    def _negation(self) -> Node:
        first = self.at
        sign = self.accept(r"\neg", *_QUANTIFIERS)
        if not sign:
            return self._chain()
        with self.nested():
            if sign == r"\neg":
                return self.make("not", first, self._negation())
            rest = self.at, self.stop
            ends = self.find(rest, ":") or self.find(rest, ",;")[-1:]
            if not ends:
                self.fail(rf"a quantifier is read in the form {sign} x\in S: statement", first)
            symbols, conditions = self.range((self.at, ends[0]), None, False)
            self.at = ends[0] + 1
            with self.binding(symbols.args):
                return self.make(sign[1:], first, symbols, conditions, self.proposition())

    def _chain(self) -> Node:
        first = start = self.at
        left, links = self._union(), []
        while self.peek() in names.RELATION_SIGNS:
            op = names.RELATION_SIGNS[self.peek()]
            self.at += 1
            after = self.at
            right = self.law() if op == "sim" else self._union()
            if op in ("subset", "supset"):
                left, right = self.as_set(left), self.as_set(right)
            elif op in ("in", "notin") or (op in ("eq", "ne") and self.type(left).kind == "set"):
                right = self.as_set(right)
            links.append(self.make(op, start, left, right))
            left, start = right, after
        if len(links) > 1 and any(link.args[1].op == "dots" for link in links):
            return self._ordered_run(links, first)
        return self.make("and", first, *links, text="chain") if len(links) > 1 else links[0] if links else left

    def _ordered_run(self, links: list[Node], first: int) -> Node:
        r"""`0<x_1\le\cdots\le x_n<1` relates each component to the next."""
        end = next(k for k, link in enumerate(links) if link.args[1].op == "dots") + 2
        start = next((k for k, link in enumerate(links) if link.args[0].op == "index"), 0)
        run = links[start:end]
        symbols, conditions, item = self.progression([*(link.args[0] for link in run), links[:end][-1].args[1]], first)
        if len({link.op for link in run}) > 1:
            self.fail("the relations around the dots differ", first, self.at)
        (index,), (lower, upper), one = symbols.args, conditions.args, self.number(1, first)
        upper = upper.with_args((index, self.make("add", first, upper.args[1], self.make("neg", first, one))))
        step = self.make(run[0].op, first, item, substitute(item, {index.text: self.make("add", first, index, one)}))
        each = self.make("forall", first, symbols, conditions.with_args((lower, upper)), step)
        return conjunction([*links[:start], each, *links[end:]])

    def _union(self) -> Node:
        first = self.at
        parts, sign = [self.expression()], self.peek()
        while sign in names.SET_SIGNS and self.accept(sign):
            parts.append(self.expression())
        if len(parts) == 1:
            return parts[0]
        if self.peek() in names.SET_SIGNS or (sign == r"\setminus" and len(parts) > 2):
            self.fail("bracket these set operations to show their order", first, self.at)
        if all(map(is_proposition, parts)) and sign != r"\setminus":
            return self.make("and" if sign == r"\cap" else "or", first, *parts)
        return self.make(names.SET_SIGNS[sign], first, *map(self.as_set, parts))


def _with_subject(relation: Node) -> Callable[[Node], Node]:
    return lambda subject: relation.with_args((subject, relation.args[1]))
