"""Keeps problems small, since the work of nonlinear arithmetic grows steeply with the number of atoms."""

from collections import Counter
from collections.abc import Iterator

from checks.proof.algebra.terms import Term, TermTable, terms
from checks.proof.solver.problem import ARITHMETIC, atoms_of

# An atom that z3 knows nothing about, or "exp" for all exponentials and logarithms together.
Topic = Term | str
REACH = 3
# An atom in no more clauses than this says most about where to look.
RARE = 4


def parts(formula: Term) -> list[Term]:
    return terms(formula) if formula.op == "and" else [formula]


def propagated(table: TermTable, clauses: list[Term]) -> list[Term]:
    """The clauses without the alternatives that others deny, and without those that others grant."""
    while True:
        units = {clause for clause in clauses if clause.op != "or"}
        open_cases = [terms(clause) for clause in clauses if clause.op == "or" and units.isdisjoint(terms(clause))]
        shortened = (table.some(case for case in cases if table.negate(case) not in units) for cases in open_cases)
        kept = parts(table.every([*units, *shortened]))
        if kept == clauses:
            return clauses
        clauses = kept


def _topics(formula: Term) -> set[Topic]:
    atoms = [atom for atom in atoms_of([formula]) if atom.op not in ("sym", "const")]
    return {"exp" if x.op in ("exp", "log") else x for x in atoms if x.op in ("exp", "log") or x.op not in ARITHMETIC}


def _kind(topic: Topic) -> Topic:
    """Atoms of one kind may be equal by congruence, or bound each other."""
    if isinstance(topic, str):
        return topic
    return terms(topic)[0] if topic.op == "apply" and terms(topic) else {"zero": "inner"}.get(topic.op, topic.op)


def selections(denial: Term, clauses: list[Term], thorough: bool) -> Iterator[tuple[list[Term], bool]]:
    """Ever larger sets of clauses: about the goal's atoms, sharing a rare one or any with it, connected, and all.

    Each comes with whether to add the rich axioms, which only the last does.
    """
    wanted, about = _topics(denial), {clause: _topics(clause) for clause in clauses}

    def widened(known: set[Topic]) -> set[Topic]:
        return known.union(*(found for found in about.values() if found & known))

    everything = wanted.union(*about.values())
    sharing = (found for clause, found in about.items() if clause.free & denial.free)
    near = connected = widened(wanted) if wanted else wanted.union(*sharing)
    for _ in range(REACH):
        kinds = set(map(_kind, connected))
        connected = widened({topic for topic in everything if _kind(topic) in kinds})
    counts = Counter(topic for found in about.values() for topic in found)
    rare = {topic for topic in wanted if counts[topic] <= RARE and topic != "exp"}
    previous = None
    for topics in (wanted, wanted | widened(rare), near, connected, *[everything] * thorough):
        chosen = [denial, *(clause for clause in clauses if about[clause] <= topics)]
        if chosen != previous:
            yield chosen, False
        previous = chosen
    yield chosen, True
