"""The links of a plan: all that a document asserts, or where a catalogue applies, those that it could not decide."""

from collections.abc import Sequence

from checks.checking.cases import Case
from checks.checking.notes import Judged, judge_links
from checks.checking.plan import Plan, number_cases
from checks.options import Options
from checks.reading.links import Link, links


def _within(link: Link, case: Case) -> bool:
    part, chain = case.part, link.parsed.chain
    return part is not None and chain.formula is part.formula and part.start <= chain.spans[link.k][0] < part.end


def _left_open(plan: Plan) -> list[Case]:
    """The added relations that have no comment, and that no scope of the catalogue could read or evaluate."""
    added = (case for case in plan.cases if case.part and not case.part.directives)
    return [case for case in added if case.entry.verdict == "undecided" and not case.entry.tightest]


def with_neighbours(every: Sequence[Link], wanted: Sequence[Link]) -> list[Link]:
    """A link is judged together with the others of its theorem or section."""
    units = {(link.section, link.unit) for link in wanted}
    return [link for link in every if (link.section, link.unit) in units]


def wanted_links(plan: Plan, options: Options) -> list[Link]:
    if plan.bound:
        cases = _left_open(plan)
        return [link for link in (links(plan.document) if cases else ()) if any(_within(link, each) for each in cases)]
    lines = {int(line) for name in options.only if (line := [*name.split("-"), ""][1]).isdecimal()}
    near = [link for link in plan.links if any(abs(link.place.line - line) <= 3 for line in lines)]
    return with_neighbours(plan.links, near) if options.only else plan.links


def _decide(case: Case, judged: Sequence[Judged], plan: Plan) -> None:
    refuted = [each.entry for each in judged if each.state == "refuted"]
    holding = [each.entry for each in judged if each.state == "holds"]
    if entry := next(iter(refuted or (holding if len(holding) == len(judged) else ())), None):
        vars(case.entry).update(vars(entry), id=case.entry.id, formula=case.entry.formula)
        case.problem, case.variants = None, []
    plan.findings += [each.finding for each in judged if each.finding and each.state == "suspect"]


def follow(plans: Sequence[Plan], wanted: Sequence[Sequence[Link]], options: Options) -> None:
    """Judge these links of each plan, and give it a case for each that is decided."""
    outcomes = iter(judge_links([link for group in wanted for link in group], options) if any(wanted) else ())
    for plan, group in zip(plans, wanted, strict=True):
        judged = [next(outcomes) for _ in group]
        if plan.bound:
            for case in _left_open(plan):
                _decide(case, [each for each in judged if _within(each.link, case)], plan)
            continue
        earlier = {id(each.entry) for each in plan.judged}
        plan.cases = [case for case in plan.cases if id(case.entry) not in earlier]
        plan.cases += [Case(each.entry) for each in judged if each.entry]
        plan.judged = judged
        number_cases(plan)
