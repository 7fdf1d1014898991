"""Putting a document's formulas and properties into a catalogue's templates."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property

from checks.catalogue.claims import SLOT, Catalogue, Modelled, Scope, labels_in
from checks.catalogue.reading import Quote, Reading
from checks.errors import ReadError
from checks.language.parser import parse
from checks.language.parser.dots import progression
from checks.language.tree import MIRRORED, RELATIONS, Node, conjunction, conjuncts, node, num, rewrite, sym
from checks.language.typecheck import type_of

SAID = r"\operatorname{said}"


class Unreadable(Exception):
    """The document's text at `label` cannot be followed. `missing` says that it is not there at all."""

    def __init__(self, label: str, message: str, *, missing: bool = False, offset: int = 0) -> None:
        super().__init__(message)
        self.label, self.missing, self.offset = label, missing, offset


class Reworded(Unreadable):
    """The sentence at `label` may have changed its meaning."""

    def __init__(self, label: str, doubt: str) -> None:
        super().__init__(label, f"{doubt}; if the meaning is unchanged, add the comment `lemmacheck: accept ID`")


class Deleted(Unreadable):
    """Fatal, unless all that is lost is a hypothesis."""


@cache
def parsed(text: str, scope: Scope) -> Node:
    return parse(text, scope.notation)


def without_spans(tree: Node) -> Node:
    return Node(tree.op, tuple(map(without_spans, tree.args)), tree.text)


def _ends(links: Sequence[Node]) -> Node:
    ops = {link.op for link in links} - {"eq"} or {"eq"}
    op = (
        next(iter(ops))
        if len(ops) == 1
        else {frozenset({"lt", "le"}): "lt", frozenset({"gt", "ge"}): "gt"}.get(frozenset(ops))
    )
    if op is None or (len(links) > 1 and op not in ("eq", "in", *MIRRORED)):
        raise ReadError("this chain does not relate its outer sides")
    return node(op, links[0].args[0], links[-1].args[1])


def _select(tree: Node, selector: str) -> Node:
    if selector in ("", "list"):
        return tree if selector == "" or tree.op == "tuple" else node("tuple", tree)
    links = conjuncts(tree)
    if any(link.op not in RELATIONS for link in links) or (selector == "rest" and len(links) < 2):
        raise ReadError(f"a {'chain of relations' if selector == 'rest' else 'relation'} is expected here")
    if selector == "count":
        listed = links[0].args[1]
        if listed.op != "tuple" or not (run := progression(list(listed.args), sym("k"))):
            raise ReadError("a list whose dots follow a clear pattern is expected on the right")
        return node("add", run[1], node("neg", run[0]), num(1))
    if selector == "averaged":
        means = [part for part in links[0].args[1].walk() if part.op == "expect"]
        if len(means) != 1:
            raise ReadError("one mean is expected on the right")
        return rewrite(links[0].args[1], lambda part: part.args[0] if part.op == "expect" else part)
    if selector in ("left", "right"):
        return links[0].args[0] if selector == "left" else links[-1].args[1]
    return (
        _ends(links)
        if selector == "ends"
        else conjunction({"first": links[:1], "last": links[-1:]}.get(selector, links[1:]))
    )


@dataclass
class Quoter:
    """`own` is the reading of the catalogue's own statements."""

    catalogue: Catalogue
    reading: Reading
    own: Reading
    _filled: dict[tuple[str, Scope, str], Node] = field(default_factory=dict)

    @cached_property
    def selectors(self) -> dict[str, set[str]]:
        """For each label, the parts of it that some claim looks at."""
        used = defaultdict(set)
        for template in {template for claim in self.catalogue.claims for template in claim.templates()}:
            for label, selector in SLOT.findall(template):
                used[label].add(selector)
        return used

    def _quoted(self, label: str, selector: str, scope: Scope) -> Node:
        quote = self.reading.get(label, Quote("absent"))
        if quote.state == "absent" and quote.doubt:
            raise Reworded(label, quote.doubt)
        if quote.state in ("deleted", "absent"):
            kind = Deleted if quote.state == "deleted" else Unreadable
            raise kind(label, f"the document lacks the formula {self.own[label].latex}", missing=True)
        try:
            if quote.formula and quote.formula.fault:
                raise ReadError(quote.formula.fault)
            tree = parsed(f"({quote.latex.rstrip(' .,;')})" if selector == "list" else quote.latex, scope)
            if quote.latex != self.own[label].latex:
                self._vet(label, selector, tree, scope)
            return _select(tree, selector)
        except ReadError as error:
            raise Unreadable(label, str(error), offset=error.span[0]) from None

    def _vet(self, label: str, selector: str, tree: Node, scope: Scope) -> None:
        """A changed formula has to be well typed, in known symbols, and unchanged wherever no claim looks."""
        if selector == "list":
            return
        original = parsed(self.own[label].latex, scope)
        if unknown := sorted(tree.free - original.free - set(scope.notation)):
            where = next(part.span for part in tree.walk() if part.op == "sym" and part.text == unknown[0])
            raise ReadError(f"{unknown[0]} means nothing here; use the symbols of this passage", where or (0, 0))
        was_proposition = conjuncts(original)[0].op in RELATIONS
        if (type_of(tree, scope.notation).kind == "boolean") != was_proposition:
            raise ReadError(f"{'a relation' if was_proposition else 'an expression'} is expected here")
        seen = self.selectors[label]
        if seen & {"", "count"} or {"first", "rest"} <= seen:
            return

        def unseen(whole: Node) -> list[Node | str]:
            links = conjuncts(whole)
            links = links[1:] if "first" in seen else links[:1] if "rest" in seen else links
            sides = [links[0].args[0], *(link.args[1] for link in links)] if links else []
            return [*(link.op for link in links), *sides["left" in seen : len(sides) - ("right" in seen)]]

        if unseen(tree) != unseen(original):
            raise ReadError(f"only part of this formula is checked, and the rest differs from {self.own[label].latex}")

    def properties(self, label: str) -> tuple[str, ...]:
        """Those that the document's words give, or ours where its wording is unknown."""
        found = self.reading.get(label, Quote("absent")).properties
        return (self.own[label].properties or ()) if found is None else found

    def _said(self, slot: Node, arguments: Sequence[Node], scope: Scope, spans: str) -> Node:
        properties = self.properties(slot.text)
        values = [self._fill(argument, scope, spans) for argument in arguments] if properties else []
        if any(name in RELATIONS for name in properties) and len(values) != 2:
            raise Unreadable(slot.text, "these words compare two things, where a property of one is expected")
        return conjunction(
            node(name, *values)
            if name in (*RELATIONS, "independent")
            else node("apply", sym(rf"\operatorname{{{name}}}"), *values)
            for name in properties
        )

    def _fill(self, tree: Node, scope: Scope, spans: str) -> Node:
        if tree.op == "slot":
            label, _, selector = tree.text.partition(".")
            quoted = self._quoted(label, selector, scope)
            return quoted if label == spans else without_spans(quoted)
        if tree.op == "apply" and tree.args[0].text == SAID:
            return self._said(tree.args[1], tree.args[2:], scope, spans)
        return Node(tree.op, tuple(self._fill(arg, scope, spans) for arg in tree.args), tree.text)

    def departs(self, template: str) -> bool:
        """Whether the document has other words for a hypothesis that models have built in."""
        labels = labels_in(template) if isinstance(template, Modelled) else ()
        return any(set(self.properties(label)) != set(self.own[label].properties or ()) for label in labels)

    def filled(self, template: str, scope: Scope, spans: str = "") -> Node:
        """The template with the document's formulas in it. Only those at the label `spans` keep their positions."""
        if isinstance(template, Modelled) and not self.departs(template):
            template = template.usual
        if (key := (template, scope, spans)) not in self._filled:
            self._filled[key] = self._fill(parsed(template, scope), scope, spans)
        return self._filled[key]

    def asserted(self, template: str, scope: Scope, label: str) -> Node:
        """The conclusion, less any further part of it whose formula the document has deleted."""
        try:
            return self.filled(template, scope, label)
        except Deleted:
            parts = []
            for part in conjuncts(parsed(template, scope)):
                with suppress(Deleted):
                    parts.append(self._fill(part, scope, label))
            if not parts:
                raise
            return conjunction(parts)
