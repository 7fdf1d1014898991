"""What the hypotheses say of symbols as a whole: their laws, which are independent, and their named properties."""

from collections.abc import Sequence

from checks.language.laws import LAWS
from checks.language.tree import Node, conjuncts, node, num, substitute
from checks.proof.algebra.terms import TermTable
from checks.proof.translation.binding import bounds


class Assumed:
    """Only a hypothesis that stands by itself counts, and only about a whole symbol.

    `laws` holds the law of a symbol, after its length if that is a law for each component. `light` symbols have all
    their moments. Each of the `families` lists mutually independent groups of symbols, and the vectors in `samples`
    have independent components, and those in `alike` have components of one law.
    """

    def __init__(self, table: TermTable, hypotheses: Sequence[Node]) -> None:
        self.table = table
        self.laws: dict[str, tuple[Node, ...]] = {}
        self.light: set[str] = set()
        self.families: list[list[frozenset[str]]] = []
        self.samples: set[str] = set()
        self.alike: set[str] = set()
        self.properties: dict[tuple[str, str], tuple[Node, ...]] = {}
        for hypothesis in hypotheses:
            self._note(hypothesis)

    def has(self, name: str, word: str) -> bool:
        return (name, word) in self.properties

    def separated(self, parts: Sequence[frozenset[str]]) -> list[list[int]]:
        """The places of these sets of symbols, in as many independent groups as one family gives."""
        best = [list(range(len(parts)))]
        for family in self.families:
            homes = [next((k for k, group in enumerate(family) if part <= group), None) for part in parts]
            if None not in homes and len(set(homes)) > len(best):
                best = [[k for k, home in enumerate(homes) if home == each] for each in dict.fromkeys(homes)]
        return best

    def at_first(self, hypotheses: Sequence[Node]) -> list[Node]:
        """What is said of all the components of such a vector, said of the first, whose moments stand for theirs."""
        each = (one for one in hypotheses if one.op == "forall" and one.free & self.alike)
        whole = (one for one in each if (n := self._length(one)) and node("ge", n, num(1)) in hypotheses)
        return [substitute(one.args[2], {one.bound[0]: num(1)}) for one in whole]

    def _note(self, hypothesis: Node) -> None:
        body, length = (
            (hypothesis.args[2], self._length(hypothesis)) if hypothesis.op == "forall" else (hypothesis, None)
        )
        if body.op == "independent" or (body.op == "property" and body.text in ("iid", "independent")):
            if body is hypothesis:
                self._independent(body.args if body.op == "independent" else body.args[0].args, body.text == "iid")
        elif body.op in ("sim", "property"):
            subject = body.args[0].args[0] if body.op == "property" else body.args[0]
            rest = body.args[1:]
            if length and subject.op == "index" and subject.args[1:] == hypothesis.args[0].args:
                whole = (length,) == self.table.type(subject.args[0].text).shape
                subject = subject.args[0] if whole else subject
            elif body is not hypothesis:
                return
            if subject.op == "sym" and all(part.free.isdisjoint(self.table.random) for part in rest):
                self._describe(subject.text, body, length, all(part.free.isdisjoint(hypothesis.bound) for part in rest))

    def _describe(self, name: str, body: Node, length: Node | None, alike: bool) -> None:
        if body.op == "property":
            if alike and len(body.args[0].args) == 1:
                self.properties[name, body.text] = body.args[1:]
            self.light |= {name} if body.text == "sub-gaussian" else set()
        elif (law := body.args[1]).op == "law":
            self.light |= {name} if LAWS[law.text].moments == r"\infty" else set()
            self.samples |= {name} if length and body.text in ("iid", "ind") else set()
            if alike:
                self.laws.setdefault(name, (length, law) if length else (law,))

    def _length(self, binder: Node) -> Node | None:
        """The n of an index that runs from 1 to n."""
        lower, upper, rest = bounds(binder.bound[0], conjuncts(binder.args[1]))
        return upper if lower == num(1) and not rest and len(binder.bound) == 1 else None

    def _independent(self, subjects: Sequence[Node], alike: bool) -> None:
        family = []
        for subject in subjects:
            run = subject.op == "slice" and subject.args[1:] == (num(1), *self.table.type(subject.args[0].text).shape)
            members = subject.args[:1] if run else subject.args if subject.op == "tuple" else (subject,)
            family.append(frozenset(member.text for member in members if member.op == "sym"))
            self.samples |= family[-1] if run else set()
            self.alike |= family[-1] if run and alike else set()
        if sum(map(len, family)) == len(frozenset().union(*family)):
            self.families.append(family)
