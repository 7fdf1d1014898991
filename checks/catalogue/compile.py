"""From a claim's templates and a document's reading to a closed statement and the steps of its proof."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from checks.catalogue.claims import SLOT, Catalogue, Claim, Define, Ours, Scope, Show, Take, Use, labels_in
from checks.catalogue.editions import reference
from checks.catalogue.reading import Quote, Reading
from checks.errors import ReadError
from checks.language.normal import defined_name, solve_definition, unfold
from checks.language.parser import parse
from checks.language.parser.dots import progression
from checks.language.printer import latex
from checks.language.statement import Statement
from checks.language.tokens import canonical
from checks.language.tree import MIRRORED, RELATIONS, Node, conjunction, conjuncts, node, num, rewrite, substitute, sym
from checks.language.typecheck import type_of
from checks.proof.steps import Choice, Lemma, Premise, Step

SAID = r"\operatorname{said}"
TRUE = node("and")


class Unreadable(Exception):
    """The document's text at `label` cannot be followed. `missing` says that it is not there at all."""

    def __init__(self, label: str, message: str, *, missing: bool = False, offset: int = 0) -> None:
        super().__init__(message)
        self.label, self.missing, self.offset = label, missing, offset


class _Deleted(Unreadable):
    """Fatal, unless all that is lost is a hypothesis."""


@cache
def _parsed(text: str, scope: Scope) -> Node:
    return parse(text, scope.notation)


def _without_spans(tree: Node) -> Node:
    return Node(tree.op, tuple(map(_without_spans, tree.args)), tree.text)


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


def connected(roots: Iterable[Node], hypotheses: Sequence[Node]) -> list[Node]:
    """The hypotheses that share symbols with the roots, directly or through each other. A law follows its variable."""
    symbols, kept = set[str]().union(*(root.free for root in roots)), set[Node]()
    while more := [
        h for h in hypotheses if h not in kept and (not h.free or symbols & (h.args[0] if h.op == "sim" else h).free)
    ]:
        kept.update(more)
        symbols.update(*(hypothesis.free for hypothesis in more))
    return [hypothesis for hypothesis in hypotheses if hypothesis in kept]


@dataclass
class Compiler:
    """`own` is the reading of the catalogue's own statements."""

    catalogue: Catalogue
    reading: Reading
    own: Reading
    _filled: dict[tuple[str, Scope, str], Node] = field(default_factory=dict)
    _definitions: dict[Scope, dict[str, "Node | Unreadable"]] = field(default_factory=dict)
    _statements: dict[Claim, Statement] = field(default_factory=dict)
    _origins: dict[tuple[Scope, str], set[str]] = field(default_factory=dict)
    _hypotheses: dict[Scope, dict[Node, set[str]]] = field(default_factory=dict)
    _used: dict[Claim, set[str]] = field(default_factory=dict)

    @property
    def original(self) -> "Compiler":
        """The compiler of the catalogue's own statements."""
        return self if self.reading is self.own else own_compiler(self.catalogue)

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
        if quote.state in ("deleted", "absent"):
            kind = _Deleted if quote.state == "deleted" else Unreadable
            raise kind(label, f"the document lacks the formula {self.own[label].latex}", missing=True)
        try:
            if quote.formula and quote.formula.fault:
                raise ReadError(quote.formula.fault)
            tree = _parsed(f"({quote.latex.rstrip(' .,;')})" if selector == "list" else quote.latex, scope)
            if quote.latex != self.own[label].latex:
                self._vet(label, selector, tree, scope)
            return _select(tree, selector)
        except ReadError as error:
            raise Unreadable(label, str(error), offset=error.span[0]) from None

    def _vet(self, label: str, selector: str, tree: Node, scope: Scope) -> None:
        """A changed formula has to be well typed, in known symbols, and unchanged wherever no claim looks."""
        if selector == "list":
            return
        original = _parsed(self.own[label].latex, scope)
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
            node(name, *values) if name in RELATIONS else node("apply", sym(rf"\operatorname{{{name}}}"), *values)
            for name in properties
        )

    def _fill(self, tree: Node, scope: Scope, spans: str) -> Node:
        if tree.op == "slot":
            label, _, selector = tree.text.partition(".")
            quoted = self._quoted(label, selector, scope)
            return quoted if label == spans else _without_spans(quoted)
        if tree.op == "apply" and tree.args[0].text == SAID:
            return self._said(tree.args[1], tree.args[2:], scope, spans)
        return Node(tree.op, tuple(self._fill(arg, scope, spans) for arg in tree.args), tree.text)

    def filled(self, template: str, scope: Scope, spans: str = "") -> Node:
        """The template with the document's formulas in it. Only those at the label `spans` keep their positions."""
        if (key := (template, scope, spans)) not in self._filled:
            self._filled[key] = self._fill(_parsed(template, scope), scope, spans)
        return self._filled[key]

    def _name(self, definition: Define, scope: Scope) -> str:
        if definition.symbol:
            return canonical(definition.symbol)
        return defined_name(self.original.filled(definition.formula, scope))

    def definitions(self, scope: Scope) -> dict[str, "Node | Unreadable"]:
        """A definition that cannot be read spoils only the claims that reach it."""
        if scope not in self._definitions:
            inherited = self.definitions(scope.parent) if scope.parent else {}
            known = {name: value for name, value in inherited.items() if name not in scope.declared}
            for entry in scope.define:
                definition = Define(entry) if isinstance(entry, str) else entry
                name = self._name(definition, scope)
                labels = set(labels_in(definition))
                try:
                    value = self.filled(definition.formula, scope)
                    if definition.parameters:
                        parameters = (sym(canonical(each)) for each in definition.parameters.split(","))
                        value = node("lambda", node("tuple", *parameters), value)
                    else:
                        value = solve_definition(value, name, scope.notation)
                    known[name] = self._unfolded(value, known, scope, labels)
                except ReadError as error:
                    known[name] = Unreadable(min(labels, default=""), str(error))
                except Unreadable as error:
                    known[name] = Unreadable(error.label, str(error), offset=error.offset)
                self._origins[scope, name] = labels
            self._definitions[scope] = known
        return self._definitions[scope]

    def _unfolded(self, tree: Node, known: dict[str, "Node | Unreadable"], scope: Scope, labels: set[str]) -> Node:
        """Also adds to `labels` those of the definitions that it reaches."""
        reached: dict[str, Node] = {}
        pending = sorted(tree.free & set(known))
        while pending:
            value = known[name := pending.pop()]
            if isinstance(value, Unreadable):
                raise value
            reached[name] = value
            labels.update(next(self._origins[s, name] for s in reversed(scope.lineage()) if (s, name) in self._origins))
            pending += sorted(value.free & set(known) - set(reached))
        return unfold(tree, reached, scope.notation)

    def closed(self, tree: Node, scope: Scope, labels: set[str] | None = None) -> Node:
        """A tree of this scope, with its definitions unfolded."""
        return self._unfolded(tree, self.definitions(scope), scope, set() if labels is None else labels)

    def hypotheses(self, scope: Scope) -> dict[Node, set[str]]:
        """Each hypothesis of the scope and those around it, with the labels that it was read from."""
        if scope in self._hypotheses:
            return self._hypotheses[scope]
        found: dict[Node, set[str]] = {}
        for owner in scope.lineage():
            for template in owner.given:
                labels = set(labels_in(template))
                try:
                    tree = self.closed(self.closed(self.filled(template, owner), owner, labels), scope, labels)
                except _Deleted:
                    continue
                except Unreadable as error:
                    advice = "; if the text still assumes it, add the comment `lemmacheck: accept ID`" * error.missing
                    raise Unreadable(error.label, f"{error}{advice}", offset=error.offset) from None
                found |= dict.fromkeys(conjuncts(tree), labels)
        return self._hypotheses.setdefault(scope, found)

    def _asserted(self, template: str, scope: Scope, label: str) -> Node:
        """The conclusion, less any further part of it whose formula the document has deleted."""
        try:
            return self.filled(template, scope, label)
        except _Deleted:
            parts = []
            for part in conjuncts(_parsed(template, scope)):
                with suppress(_Deleted):
                    parts.append(self._fill(part, scope, label))
            if not parts:
                raise
            return conjunction(parts)

    def statement(self, claim: Claim) -> Statement:
        if claim not in self._statements:
            self._statements[claim] = self.variant(claim, claim.template, assuming=True)
        return self._statements[claim]

    def variant(self, claim: Claim, template: str, *, assuming: bool) -> Statement:
        """The claim's statement with this conclusion, and with or without the assumption that the text leaves out."""
        scope, label = claim.context, claim.label
        labels = set(labels_in(template, *claim.given))
        if label and self.own[label].latex and self.reading.get(label, Quote("absent")).state != "found":
            raise Unreadable(label, f"the document lacks the formula {self.own[label].latex}", missing=True)
        try:
            conclusion = self.closed(self._asserted(template, scope, label), scope, labels)
            available = self.hypotheses(scope)
            own = [h for h in available if h not in self.hypotheses(claim.scope)] if claim.given else []
            if assuming and claim.unstated and claim.unstated.assumption:
                own += conjuncts(self.closed(self.filled(claim.unstated.assumption, scope), scope))
        except ReadError as error:
            raise Unreadable(label, str(error)) from None
        hypotheses = connected([conclusion, *own], list(dict.fromkeys([*available, *own])))
        labels.update(*(available.get(hypothesis, ()) for hypothesis in hypotheses))
        self._check_wording(claim, labels)
        if conclusion == TRUE:
            raise Unreadable(label, "its sentence no longer names a property that we know")
        self._used.setdefault(claim, set()).update(labels)
        # An edition may have put a number in a constant's place.
        present = conjunction([conclusion, *hypotheses]).free
        constants = tuple(name for name in map(canonical, claim.constants) if name in present)
        return Statement(conclusion, tuple(hypotheses), scope.notation, constants)

    def _check_wording(self, claim: Claim, labels: set[str]) -> None:
        guarded = {label for scope in claim.context.lineage() for label in scope.prose}
        guarded |= {label for label in labels if not self.own[label].latex}
        for label in sorted(guarded):
            quote = self.reading.get(label, Quote("absent", worded=False))
            if not quote.worded:
                message = (
                    "a sentence that it rests on is reworded or gone; if the meaning is unchanged, add the comment"
                )
                raise Unreadable(label, f"{message} `lemmacheck: accept ID`")
        labels |= guarded

    def labels(self, claim: Claim) -> set[str]:
        """The labels that the claim's statement was read from, once it has been compiled."""
        return self._used.get(claim, set())

    def described(self, claim: Claim) -> tuple[str, list[str]]:
        """The conclusion, and the definitions and hypotheses in force, in the document's symbols."""
        statement, context = self.statement(claim), []
        for scope in claim.context.lineage():
            for definition in scope.define:
                template = definition if isinstance(definition, str) else definition.formula
                if (labels := set(labels_in(template))) and labels <= self.labels(claim):
                    context.append(self.filled(template, scope))
            for template in scope.given:
                with suppress(_Deleted):
                    parts = conjuncts(self.filled(template, scope))
                    closed = [conjuncts(self.closed(self.closed(part, scope), claim.context))[0] for part in parts]
                    context += [part for part, tree in zip(parts, closed, strict=True) if tree in statement.hypotheses]
        if claim.unstated and claim.unstated.assumption:
            context.append(self.filled(claim.unstated.assumption, claim.context))
        conclusion, notation = self._asserted(claim.template, claim.context, claim.label), statement.notation
        return latex(conclusion, notation), list(dict.fromkeys(latex(tree, notation) for tree in context))

    def assumptions(self, claim: Claim) -> list[str]:
        """The templates of what we add to the text's hypotheses."""
        ours = [each for each in claim.templates() if isinstance(each, Ours)]
        return list(dict.fromkeys([*ours, *filter(None, [claim.unstated and claim.unstated.assumption])]))

    def shown(self, template: str, claim: Claim) -> str:
        """A template in the document's symbols, with the abbreviations that only the catalogue has written out."""
        known, notation = self.definitions(claim.context), claim.context.notation
        private = {name: value for name, value in known.items() if name.startswith(r"\operatorname")}
        tree = substitute(
            self.filled(template, claim.context), {k: v for k, v in private.items() if isinstance(v, Node)}
        )
        return latex(tree, notation)

    def is_own(self, claim: Claim) -> bool:
        """Whether the document leaves the claim's statement as the catalogue has it."""
        return self.statement(claim) == self.original.statement(claim)

    def abbreviations(self, claim: Claim) -> dict[str, Node]:
        """The definitions that the claim's statement was read through."""
        known, used = self.definitions(claim.context), self.labels(claim)
        origins = {name: labels for (scope, name), labels in self._origins.items() if scope in claim.context.lineage()}
        return {name: value for name, value in known.items() if isinstance(value, Node) and origins[name] <= used}

    def folded(self, claim: Claim, link: str) -> str:
        """A link of the claim's statement as it was before its definitions were unfolded."""
        relations = (
            part for part in self._asserted(claim.template, claim.context, claim.label).walk() if part.op in RELATIONS
        )
        found = next((part for part in relations if latex(self.closed(part, claim.context)) == link), None)
        return latex(found, claim.context.notation) if found else link

    def _step(self, step: Use | Show | Take, scope: Scope) -> Step:
        def term(template: str) -> Node:
            return self.closed(self.filled(template, scope), scope)

        if isinstance(step, Show):
            return Lemma(term(step.formula))
        if isinstance(step, Take):
            return Choice(canonical(step.constant), term(step.value))
        source = self.statement(step.source)
        source = replace(source, conclusion=_without_spans(source.conclusion))
        values = {canonical(name): term(value) for name, value in step.values.items()}
        defined = sorted(source.free & set(self.definitions(scope)) - set(values))
        return Premise(step.source.id, source, {name: self.closed(sym(name), scope) for name in defined} | values)

    def steps(self, claim: Claim) -> tuple[Step, ...]:
        """The steps that can be read. The proof may do without the others."""
        steps = []
        for step in claim.steps:
            try:
                steps.append(self._step(step, claim.context))
            except (Unreadable, ReadError):
                if self.reading is self.own:
                    raise
        return tuple(steps)


@cache
def own_compiler(catalogue: Catalogue) -> Compiler:
    own = reference(catalogue).reading
    return Compiler(catalogue, own, own)
