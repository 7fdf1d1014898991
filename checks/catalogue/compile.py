"""From a claim's templates and a document's reading to a closed statement and the steps of its proof."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from checks.catalogue.claims import Catalogue, Claim, Define, Ours, Scope, labels_in
from checks.catalogue.editions import reference
from checks.catalogue.memory import Recall, remembered
from checks.catalogue.proof_steps import proof_steps
from checks.catalogue.quoting import Deleted, Quoter, Reworded, Unreadable
from checks.catalogue.reading import ANY, Quote
from checks.errors import ReadError
from checks.language import scope as language
from checks.language.normal import defined_name, normalise, solve_definition
from checks.language.notation import BOOLEAN, REAL, Notation
from checks.language.printer import latex
from checks.language.statement import Statement
from checks.language.tokens import canonical, spelling
from checks.language.tree import RELATIONS, Node, conjunction, conjuncts, node, num, rewrite, substitute, sym
from checks.proof.steps import Step

__all__ = ["Compiler", "Unreadable", "assumed", "bearing_on", "labels_of", "own_compiler", "written"]

TRUE = node("and")


def _origin(labels: Iterable[str]) -> language.Origin:
    return language.Origin(place=frozenset(labels))


def labels_of(facts: Iterable[language.Fact]) -> set[str]:
    """Those that the facts were read from. A definition that could not be read has its error for a place."""
    found: set[str] = set()
    for place in (fact.origin.place for fact in facts):
        if isinstance(place, Unreadable):
            raise place
        found.update(place if isinstance(place, frozenset) else ())
    return found


def written(tree: Node, scope: language.Scope, labels: set[str]) -> Node:
    """With the scope's definitions written out. Adds to `labels` those of the definitions that it reaches."""

    def completed(part: Node) -> Node:
        """`A_s` is short for `A_s(g)`, if the noise is all that it leaves out."""
        fact = scope.definitions.get(part.args[0].text) if part.op == "apply" else None
        omitted = fact.body.bound[len(part.args) - 1 :] if fact and fact.body.op == "lambda" else ()
        random = omitted and all(scope.notation.get(name, REAL).random for name in omitted)
        return part.with_args((*part.args, *map(sym, omitted))) if random else part

    def apart(part: Node) -> Node:
        """The x of `dx` is not the vector x that a definition in the integrand may mention."""
        arrays = [name for name in part.bound if part.op == "integral" and scope.notation.get(name, REAL).shape]
        if not arrays or part.args[1].free.isdisjoint(scope.definitions):
            return part
        fresh = {name: sym(name + "'") for name in arrays}
        return part.with_args((*(substitute(arg, fresh) for arg in part.args[:2]), *part.args[2:]))

    if tree.free.isdisjoint(scope.definitions):
        return normalise(tree, scope.notation)
    closure = scope.gather(rewrite(tree, lambda part: apart(completed(part))))
    labels |= labels_of(closure.facts)
    return normalise(closure.statement.conclusion, scope.notation)


def assumed(scope: language.Scope, hypotheses: Mapping[Node, Iterable[str]]) -> language.Scope:
    """With these hypotheses, each from its labels."""
    for hypothesis, labels in hypotheses.items():
        scope = scope.assume(hypothesis, _origin(labels))
    return scope


def bearing_on(trees: Sequence[Node], hypotheses: Sequence[Node], notation: Notation) -> list[Node]:
    """Those that share more than a dimension with the trees, or that are about dimensions alone."""
    sizes = {name for kind in notation.values() for side in kind.shape for name in side.free}
    symbols = set[str]().union(*(tree.free for tree in trees))
    while more := {name for each in hypotheses if each.free & symbols - sizes for name in each.free} - symbols:
        symbols |= more
    return [each for each in hypotheses if each.free <= symbols | sizes]


@dataclass
class Compiler(Quoter):
    """Builds the scope that each of a catalogue's `Scope`s describes, with labels for the places of its facts."""

    recall: Recall | None = None
    results: dict[tuple[Claim, str], Any] = field(default_factory=dict)
    _meanings: dict[Scope, language.Scope] = field(default_factory=dict)
    _hypotheses: dict[Scope, dict[Node, set[str]]] = field(default_factory=dict)
    _used: dict[Claim, set[str]] = field(default_factory=dict)

    @cached_property
    def original(self) -> "Compiler":
        """That of the catalogue's own statements."""
        if self.recall is None:
            return own_compiler(self.catalogue)
        return Compiler(self.catalogue, self.own, self.own, recall=self.recall)

    @cached_property
    def _texts(self) -> dict[str, str]:
        def text(quote: Quote) -> object:
            return quote.state, quote.latex, quote.properties, quote.doubt, quote.formula and quote.formula.fault

        return {label: repr((text(quote), text(self.own[label]))) for label, quote in self.reading.items()}

    def footprint(self, claim: Claim) -> str:
        """All that the document and the catalogue's statements have at the labels that the claim reaches."""
        return "\n".join(self._texts.get(label, "") for label in claim.reach)

    def name(self, definition: Define, scope: Scope) -> str:
        """The symbol that it defines in the catalogue's own statements."""
        if definition.symbol:
            return canonical(definition.symbol)
        return defined_name(own_compiler(self.catalogue).filled(definition.formula, scope))

    def _defined(self, known: language.Scope, definition: Define, scope: Scope) -> language.Scope:
        """A definition that cannot be read spoils only the claims that reach it."""
        name, labels = self.name(definition, scope), set(labels_in(definition))
        try:
            value = self.filled(definition.formula, scope)
            if definition.parameters:
                parameters = (sym(canonical(each)) for each in definition.parameters.split(","))
                value = node("lambda", node("tuple", *parameters), value)
            else:
                value = solve_definition(value, name, scope.notation)
            value, origin = written(value, known, labels), None
        except ReadError as error:
            value, origin = TRUE, language.Origin(place=Unreadable(min(labels, default=""), str(error)))
        except Unreadable as error:
            error.missing = False
            fault = Unreadable(error.label, str(error)) if isinstance(error, Deleted) else error
            value, origin = TRUE, language.Origin(place=fault)
        return known.undefine([name]).define(name, value, origin or _origin(labels))

    def meanings(self, scope: Scope) -> language.Scope:
        """The types and the definitions. Each definition is written out as far as those before it go."""
        if scope not in self._meanings:
            known = self.meanings(scope.parent) if scope.parent else language.Scope()
            known = known.undefine(scope.declared).declare(scope.declared)
            for entry in scope.define:
                known = self._defined(known, Define(entry) if isinstance(entry, str) else entry, scope)
            self._meanings[scope] = known
        return self._meanings[scope]

    def closed(self, tree: Node, scope: Scope, labels: set[str] | None = None) -> Node:
        """A tree of this scope, with its definitions unfolded."""
        return written(tree, self.meanings(scope), set() if labels is None else labels)

    def hypotheses(self, scope: Scope) -> dict[Node, set[str]]:
        """Each hypothesis of the scope and those around it, with the labels that it was read from."""
        if scope in self._hypotheses:
            return self._hypotheses[scope]
        found: dict[Node, set[str]] = {}
        for tree, labels in self.hypotheses(scope.parent).items() if scope.parent else ():
            labels = set(labels)
            untouched = tree.free.isdisjoint(self.meanings(scope).definitions)
            found |= dict.fromkeys([tree] if untouched else conjuncts(self.closed(tree, scope, labels)), labels)
        for template in scope.given:
            labels = set(labels_in(template))
            try:
                found |= dict.fromkeys(conjuncts(self.closed(self.filled(template, scope), scope, labels)), labels)
            except Deleted:
                continue
            except Reworded:
                raise
            except Unreadable as error:
                advice = "; if the text still assumes it, add the comment `lemmacheck: accept ID`" * error.missing
                raise Unreadable(error.label, f"{error}{advice}", offset=error.offset) from None
        return self._hypotheses.setdefault(scope, found)

    def statement(self, claim: Claim) -> Statement:
        return self.variant(claim, claim.template, assuming=True)

    def variant(self, claim: Claim, template: str, *, assuming: bool) -> Statement:
        """The claim's statement with this conclusion, and with or without the assumption that the text leaves out."""
        statement, labels = self._read(claim, template, assuming)
        self._used.setdefault(claim, set()).update(labels)
        return statement

    @remembered
    def _read(self, claim: Claim, template: str, assuming: bool) -> tuple[Statement, set[str]]:
        scope, label = claim.context, claim.label
        labels = set(labels_in(template, *claim.given))
        if label and self.own[label].latex and self.reading.get(label, Quote("absent")).state != "found":
            raise Unreadable(label, f"the document lacks the formula {self.own[label].latex}", missing=True)
        try:
            conclusion = self.closed(self.asserted(template, scope, label), scope, labels)
            available = self.hypotheses(scope)
            own = [h for h in available if h not in self.hypotheses(claim.scope)] if claim.given else []
            if assuming and claim.unstated and claim.unstated.assumption:
                own += conjuncts(self.closed(self.filled(claim.unstated.assumption, scope), scope))
        except ReadError as error:
            raise Unreadable(label, str(error)) from None
        closure = assumed(language.Scope(), available).gather(conclusion, own)
        hypotheses = closure.statement.hypotheses
        labels |= labels_of(closure.facts)
        self._check_wording(claim, labels)
        if departed := [each for each in claim.templates() if self.departs(each) and labels & {*labels_in(each)}]:
            hypotheses = self._unmodelled(conclusion, hypotheses, departed[0], scope)
        if conclusion == TRUE:
            raise Unreadable(label, "its sentence no longer names a property that we know")
        # An edition may have put a number in a constant's place.
        present = conjunction([conclusion, *hypotheses]).free
        constants = tuple(name for name in map(canonical, claim.constants) if name in present)
        freed = [name for name in constants if any(ANY + name in self.properties(each) for each in labels)]
        hypotheses += tuple(node("gt", sym(name), num(0)) for name in freed)
        constants = tuple(name for name in constants if name not in freed)
        return Statement(conclusion, tuple(hypotheses), scope.notation, constants), labels

    def _unmodelled(
        self, conclusion: Node, hypotheses: Sequence[Node], template: str, scope: Scope
    ) -> tuple[Node, ...]:
        kept = bearing_on([conclusion], hypotheses, scope.notation)
        kinds = {scope.notation.get(name, REAL).kind for tree in (conclusion, *kept) for name in tree.free}
        if not kinds.isdisjoint(("set", "function", "family")):
            label = labels_in(template)[0]
            said = ", ".join(self.properties(label)) or "nothing"
            raise Reworded(label, f"the text now assumes {said} here, and our models cannot follow that")
        return tuple(kept)

    def host(self, claim: Claim) -> str:
        """The claim whose models the statement is searched over, if any."""
        departed = (each for each in claim.templates() if self.departs(each))
        return "" if any(self.labels(claim) & {*labels_in(each)} for each in departed) else claim.id

    def _check_wording(self, claim: Claim, labels: set[str]) -> None:
        guarded = {label for scope in claim.context.lineage() for label in scope.prose}
        labels |= guarded
        for label in sorted(labels):
            if doubt := self.reading[label].doubt:
                raise Reworded(label, doubt)

    def labels(self, claim: Claim) -> set[str]:
        """The labels that the claim's statement was read from, once it has been compiled."""
        return self._used.get(claim, set())

    def suppositions(self, context: Scope) -> Iterator[tuple[Sequence[Node], str]]:
        """Each hypothesis of the scope and those around it: its closed parts, and itself in the document's symbols."""
        for scope in context.lineage():
            for template in scope.given:
                with suppress(Deleted):
                    for part in conjuncts(self.filled(template, scope)):
                        yield conjuncts(self.closed(self.closed(part, scope), context)), self._spoken(part, scope)

    def described(self, claim: Claim) -> tuple[str, list[str]]:
        """The conclusion and the hypotheses in force, in the document's symbols."""
        conclusion, hypotheses = self._described(claim)
        return conclusion, list(hypotheses)

    @remembered
    def _described(self, claim: Claim) -> tuple[str, list[str]]:
        statement = self.statement(claim)
        hypotheses = [said for trees, said in self.suppositions(claim.context) if trees[0] in statement.hypotheses]
        if claim.unstated and claim.unstated.assumption:
            hypotheses.append(self.shown(claim.unstated.assumption, claim))
        conclusion = self._spoken(
            self.asserted(claim.template, claim.context, claim.label), claim.context, claim.denies
        )
        return rf"\text{{for some instance, }}{conclusion}" if claim.denies else conclusion, list(
            dict.fromkeys(hypotheses)
        )

    def definitions(self, claim: Claim) -> list[str]:
        """Those of the document that the statement was read through. An objective is shown with the name we give it."""
        return list(self._definitions(claim, sorted(self.labels(claim))))

    @remembered
    def _definitions(self, claim: Claim, used: list[str]) -> list[str]:
        found = []
        for scope in claim.context.lineage():
            for definition in (Define(each) if isinstance(each, str) else each for each in scope.define):
                labels, name = set(labels_in(definition)), self.name(definition, scope)
                if labels and labels.issubset(used) and not self._is_private(name, scope):
                    head = f"{name}({definition.parameters})=" if definition.parameters else ""
                    found.append(head + latex(self.filled(definition.formula, scope), scope.notation))
        return list(dict.fromkeys(found))

    @property
    def _vocabulary(self) -> set[str]:
        return {rf"\operatorname{{{word}}}" for word in self.catalogue.vocabulary.values()}

    def _is_private(self, name: str, scope: Scope) -> bool:
        """Whether it is a condition that the catalogue has a name for, and the document has none."""
        return scope.notation.get(name, REAL).item == BOOLEAN and name not in self._vocabulary

    def _spoken(self, tree: Node, scope: Scope, negated: bool = False) -> str:
        """With the conditions that only the catalogue names written as the document has them."""
        private = {
            name: node(
                "lambda",
                node("tuple", *(sym(canonical(p)) for p in each.parameters.split(","))),
                self.filled(each.formula, owner),
            )
            for owner in scope.lineage()
            for each in owner.define
            if isinstance(each, Define) and each.parameters and (name := canonical(each.symbol)) in tree.free
            if self._is_private(name, scope)
        }
        tree = substitute(tree, private)
        return latex(node("not", tree) if negated else tree, scope.notation)

    def assumptions(self, claim: Claim) -> list[str]:
        """The templates of what we add to the text's hypotheses."""
        ours = [each for each in claim.templates() if isinstance(each, Ours)]
        return list(dict.fromkeys([*ours, *filter(None, [claim.unstated.assumption if claim.unstated else ""])]))

    def shown(self, template: str, claim: Claim, scope: Scope | None = None) -> str:
        """A template of the claim, or of one of its scopes, in the document's symbols."""
        return self._spoken(self.filled(template, scope), scope) if scope else self._shown(claim, template)

    @remembered
    def _shown(self, claim: Claim, template: str) -> str:
        return self.shown(template, claim, claim.context)

    def transferred(self, claim: Claim) -> str:
        """The formula of which the document assumes a property that the catalogue assumes of another, if any."""
        subjects = (self.catalogue.subjects.get(label, "") for label in self.labels(claim) & self.catalogue.assuming)
        changed = (
            k for k in sorted(labels_in(*subjects)) if spelling(self.reading[k].latex) != spelling(self.own[k].latex)
        )
        return next((self.reading[label].latex for label in changed), "")

    @remembered
    def is_own(self, claim: Claim) -> bool:
        """Whether the document leaves the claim's statement as the catalogue has it."""
        if all(self.reading[label] == self.own[label] for label in claim.labels):
            return True
        return self.statement(claim) == self.original.statement(claim)

    def abbreviations(self, claim: Claim) -> dict[str, Node]:
        """The definitions that the claim's statement was read through."""
        return self._abbreviations(claim, sorted(self.labels(claim)))

    @remembered
    def _abbreviations(self, claim: Claim, used: list[str]) -> dict[str, Node]:
        facts = self.meanings(claim.context).definitions
        return {
            name: f.body
            for name, f in facts.items()
            if isinstance(f.origin.place, frozenset) and f.origin.place.issubset(used)
        }

    @remembered
    def folded(self, claim: Claim, link: str) -> str:
        """A link of the claim's statement as it was before its definitions were unfolded."""
        relations = (
            part for part in self.asserted(claim.template, claim.context, claim.label).walk() if part.op in RELATIONS
        )
        found = next((part for part in relations if latex(self.closed(part, claim.context)) == link), None)
        return latex(found, claim.context.notation) if found else link

    @remembered
    def steps(self, claim: Claim) -> tuple[Step, ...]:
        """The steps that can be read. The proof may do without the others."""
        return proof_steps(self, claim, () if self.reading is self.own else (Unreadable, ReadError))


@cache
def own_compiler(catalogue: Catalogue) -> Compiler:
    own = reference(catalogue).reading
    return Compiler(catalogue, own, own)
