"""What a change to a document does to its claims."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass

from checks.catalogue.likeness import similarity
from checks.checking.cases import Case
from checks.checking.catalogued import ANNOTATE, finding, uncovered
from checks.checking.check import Run, refuse_unknown, selected, with_premises
from checks.checking.following import follow, wanted_links, with_neighbours
from checks.checking.plan import Plan, make_plan
from checks.checking.repair import suggest_repairs
from checks.checking.verdicts import judge_cases
from checks.documents.model import Document, Place
from checks.errors import InputError
from checks.options import Options
from checks.reading.footprint import reached
from checks.reading.link import place_of
from checks.results import Entry, Finding, Result
from checks.review.comments import new_silencers
from checks.review.effects import BREAKS, MENDS, UNJUDGED, effect, is_alarm, state
from checks.review.pairing import Assertion, assertions, counterparts
from checks.review.sentences import unasserted, unjudged
from checks.review.standing import Version, preference
from checks.review.strength import EQUIVALENT, UNKNOWN, Compare
from checks.running.execute import execute

_HOLDS = ("proved", "supported")
_UNDECIDED = {"fails", "open", "defines", "senseless"}
_SAME_RELATION = 0.8
_WHY = {
    BREAKS: "it held before this change, and fails on ordinary instances now",
    MENDS: "it no longer shows the error that it had, but could not be checked",
}


def _entry(assertion: Assertion) -> Entry:
    """A link that is neither decided nor a catalogue's claim has one only in a review."""
    if assertion.case:
        return assertion.case.entry
    assert assertion.link and assertion.judged
    judged, place = assertion.judged, assertion.link.place
    if judged.entry is None:
        told = assertion.misprint or judged.finding or Finding("unchecked", None, "it reads as a definition")
        judged.entry = Entry(f"line-{place.line}", "undecided", place.file, place.line, place.column, assertion.text)
        judged.entry.message, judged.entry.title, judged.entry.repair = told.message, assertion.link.title, told.repair
        judged.entry.tightest = judged.witness
    return judged.entry


def _only_in(findings: Sequence[Finding], others: Sequence[Finding]) -> list[Finding]:
    known = {(each.kind, each.claim or (each.formula, each.message)) for each in others}
    return [each for each in findings if (each.kind, each.claim or (each.formula, each.message)) not in known]


@dataclass
class _Review:
    before: Plan
    after: Plan
    options: Options

    def __post_init__(self) -> None:
        self.old, self.new = assertions(self.before), assertions(self.after)
        self.pairs = counterparts(self.old, self.new)
        self.reworded = {each for each in self.new if each not in self.pairs or self.pairs[each].tokens != each.tokens}
        self.changed = [a for a in self.new if a in self.reworded or self.pairs[a].meaning != a.meaning]
        kept = set(self.pairs.values())
        self.reasons: dict[Assertion, str] = {}
        self.removed = [each for each in self.old if each not in kept]

    def judge(self) -> tuple[list[Finding], list[Finding]]:
        """The findings on the claims of the old text and of the new. Of the old links, only those near a change."""
        before, after, options = self.before, self.after, self.options
        cases = selected([after], options)[0]
        compared = [self.pairs[each].case for each in self.new if each.case in cases and each in self.pairs]
        names = {case.entry.id for case in compared if case}
        old, new = judge_cases([with_premises(before.cases, names) if options.only else before.cases, cases], options)
        intended = {
            id(each.case): self.pairs[each].text for each in self.reworded if state(self.pairs.get(each)) == "holds"
        }
        suggest_repairs([cases], options, intended)
        earlier = [each.link for each in (*self.removed, *filter(None, map(self.pairs.get, self.changed))) if each.link]
        later = with_neighbours(after.links, [each.link for each in self.changed if each.link])
        narrowed = options.changed_only and not (options.only or after.bound)
        wanted = [with_neighbours(before.links, earlier), later if narrowed else wanted_links(after, options)]
        follow([before, after], wanted, options)
        refuse_unknown([after], options)
        outcomes = {each.link: each for plan in (before, after) for each in plan.judged}
        for each in (*self.old, *self.new):
            each.judged = outcomes.get(each.link) if each.link else None
        judged = set(map(id, cases))
        self.new = [each for each in self.new if each.judged or id(each.case) in judged]
        return [*before.findings, *old], [*after.findings, *new]

    def effects(self) -> dict[Assertion, str]:
        """A link whose own text is the same is listed only if the change decides something about it."""
        found = {each: effect(self.pairs.get(each), each) for each in self.changed if each in self.new}
        found = {a: e for a, e in found.items() if a.case or a in self.reworded or e in (BREAKS, MENDS)}
        # The relations around a slip may be all that is in balance with it.
        found = {a: e for a, e in found.items() if a in self.reworded or not self._is_unbalanced(a)}
        found |= dict.fromkeys(self._shortened(), MENDS)
        found |= self._preferred(found) if {BREAKS, MENDS}.isdisjoint(found.values()) else {}
        # One slip can tip other links either way, as a false premise does. The edited ones tell which way it goes.
        votes: Counter[tuple[object, str]] = Counter()
        for each, verdict in found.items():
            weight = (100 if each in self.reworded else 1) * (
                2 if "holds" in (state(each), state(self.pairs.get(each))) else 1
            )
            votes[each.link and each.link.section, verdict] += weight
        for each, verdict in list(found.items()):
            if each.link and verdict in (BREAKS, MENDS) and each not in self.reworded:
                opposite = MENDS if verdict == BREAKS else BREAKS
                if votes[each.link.section, opposite] >= votes[each.link.section, verdict]:
                    del found[each]
        if self.after.bound and not self.before.bound:
            return {each: verdict for each, verdict in found.items() if verdict != "holds"}
        defining = {a for a in found if a.link and state(a) == "defines" and self._is_built_on([a.link.place.line])}
        return {each: verdict for each, verdict in found.items() if each not in defining or verdict != UNJUDGED}

    def _shortened(self) -> Iterator[Assertion]:
        """The edited links whose chains have lost a link that raised an alarm."""
        lost = {each.link.parsed for each in self.removed if each.link and is_alarm(each)}
        for each in self.reworded.intersection(self.new):
            if (was := self.pairs.get(each)) and was.link and was.link.parsed in lost and not is_alarm(each):
                yield each

    def _is_unbalanced(self, assertion: Assertion) -> bool:
        return any(each and each.link and each.link.imbalance for each in (assertion, self.pairs.get(assertion)))

    def _preferred(self, found: Mapping[Assertion, str]) -> dict[Assertion, str]:
        """The effects on edited links that were decided in neither text."""
        effects = {}
        for each in self.reworded.intersection(found):
            previous = self.pairs.get(each)
            if not (previous and previous.link and each.link and {state(each), state(previous)} <= _UNDECIDED):
                continue
            versions = Version(previous.link, self.before.links), Version(each.link, self.after.links)
            if better := preference(*versions, self.options.seed):
                effects[each] = BREAKS if better.for_old else MENDS
                self.reasons[each] = f"{'after' if better.for_old else 'before'} this change, {better.reason}"
        return effects

    def _is_built_on(self, lines: Sequence[int]) -> bool:
        """Whether a link that was judged again rests on what these lines say."""
        decided = (each.link for each in self.changed if each.link and state(each) in ("holds", "suspect", "refuted"))
        return any(place_of(fact).line in lines for link in decided for fact in reached(link))

    def record(self, effects: Mapping[Assertion, str]) -> None:
        comparisons = {}
        for each, verdict in effects.items():
            entry, previous = _entry(each), self.pairs.get(each)
            entry.change, entry.effect = UNKNOWN, verdict
            if previous is None:
                continue
            was = _entry(previous)
            entry.previous = {
                "verdict": was.verdict,
                "formula": was.formula,
                "hypotheses": was.hypotheses,
                "line": was.line,
                "definitions": was.definitions,
                "suspect": state(previous) == "suspect",
                "link": previous.link is not None,
            }
            if each.link and entry.verdict == "undecided" and state(each) != "suspect":
                entry.message = self.reasons.get(each) or _WHY.get(verdict, entry.message)
            if each.link and verdict == BREAKS and each in self.reworded and state(previous) == "holds":
                entry.repair = {"formula": previous.text, "verdict": "supported", "replaces": each.text}
            old, new = (side.case and side.case.problem for side in (previous, each))
            if old and new and old.statement == new.statement:
                entry.change = EQUIVALENT
            elif old and new:
                comparisons[each] = Compare(old, new, self.options.seed)
        for each, outcome in zip(comparisons, execute(list(comparisons.values()), self.options), strict=True):
            _entry(each).change = outcome.get("change", UNKNOWN)

    def suspects(self, effects: Mapping[Assertion, str]) -> Iterator[Finding]:
        for each in (each for each in self.new if each.judged):
            assert each.judged is not None
            if (
                each.judged.state == "suspect"
                and each.judged.finding
                and (each in effects or not self.options.changed_only)
            ):
                yield each.judged.finding
            elif effects.get(each) == BREAKS and not each.misprint and (entry := _entry(each)).verdict == "undecided":
                shown = {
                    "formula": entry.formula,
                    "title": entry.title,
                    "repair": entry.repair,
                    "witness": entry.tightest,
                }
                yield finding("suspect", entry.id, entry.message, Place(entry.file, entry.line, entry.column), **shown)

    def resolved(self, effects: Mapping[Assertion, str]) -> Iterator[Finding]:
        """The alarms on links of the old text that the new one no longer has."""
        mended = [self.pairs[each] for each, verdict in effects.items() if verdict == MENDS]
        for each in (each for each in (*mended, *self.removed) if each.link and is_alarm(each) and not each.misprint):
            was = _entry(each)
            told = (each.judged and each.judged.finding) or was
            place = Place(told.file, told.line, told.column)
            yield finding("suspect", was.id, was.message or "refuted", place, formula=was.formula)

    def listed(self, effects: Mapping[Assertion, str]) -> list[Entry]:
        """The changed claims, those that rest on them, and unless told otherwise any others that do not pass."""
        cases: list[Case] = [each.case for each in self.new if each.case]
        affected = {_entry(each).id for each in (*effects, *self.removed) if each.case}
        while more := {case.entry.id for case in cases if affected.intersection(case.entry.uses)} - affected:
            affected |= more

        def is_listed(each: Assertion) -> bool:
            old_error = state(each) == "refuted" or (each.case is not None and state(each) == "open")
            follows = each.case is not None and each.case.entry.id in affected
            if self.options.changed_only and effects.get(each) == "is still false":
                return each in self.reworded
            return each in effects or (not self.options.changed_only if old_error else follows)

        entries = [_entry(each) for each in self.new if is_listed(each)]
        seen: Counter[str] = Counter()
        for entry in (entry for entry in entries if entry.id.startswith("line-")):
            seen[name := f"line-{entry.line}"] += 1
            entry.id = f"{name}-{seen[name]}" if seen[name] > 1 else name
        return entries

    def unsupported(self) -> Iterator[Entry]:
        """A changed definition or hypothesis is judged through the links that rest on it, if there are any."""
        alarming = [each.tokens for each in self.removed if each.link and is_alarm(each)]
        for part in unasserted(self.before, self.after):
            if not self._is_built_on(range(part.place.line, part.formula.locate(part.end).line + 1)):
                entry = uncovered(
                    part, f"this relation is new or changed, and nothing that we check rests on it; {ANNOTATE}"
                ).entry
                entry.change, entry.effect, entry.title = UNKNOWN, UNJUDGED, self.after.document.title_at(part.place)
                if any(similarity(tokens, part.tokens) >= _SAME_RELATION for tokens in alarming):
                    entry.effect, entry.message = MENDS, _WHY[MENDS]
                yield entry

    def incomparable(self) -> Iterator[Finding]:
        """Says so if one text was read through a catalogue and the other was not, or not at all."""
        before, after, start = self.before, self.after, Place(self.after.document.file, 1, 1)
        if not (before.cases or before.links):
            yield finding(
                "unchecked", None, f"no assertion could be read in the old text, {before.document.file}", start
            )
        elif bool(before.bound) != bool(after.bound):
            lost, other = (before, after) if after.bound else (after, before)
            message = (
                f"the catalogue {other.bound[0].binding.catalogue.name} could not read {lost.document.file}, "
                "so its claims are compared only with the formulas there that look like them"
            )
            yield finding("unchecked", None, message, start)


def review_runs(old: Document, new: Document, options: Options) -> tuple[Result, Run, Run]:
    """The review, and what was judged of the old text and of the new."""
    before, after = make_plan(old, options), make_plan(new, options)
    if not any(plan.cases or plan.links or plan.findings for plan in (before, after)):
        raise InputError(f"{new.file}: nothing to check, since neither text has a relation")
    work = _Review(before, after, options)
    old_findings, new_findings = work.judge()
    effects = work.effects()
    work.record(effects)
    entries = [*work.listed(effects), *work.unsupported(), *new_silencers(old, after, options)]
    findings = [*work.incomparable(), *_only_in(new_findings, old_findings), *work.suspects(effects)]
    resolved = [
        *(each for each in _only_in(old_findings, new_findings) if each.claim or each.kind == "suspect"),
        *work.resolved(effects),
    ]
    extra = {"resolved": [asdict(each) for each in resolved], "removed": [_entry(a).id for a in work.removed if a.case]}
    result = Result(options.seed, options.effort, entries, [*findings, *unjudged(before, after)], extra, options.strict)

    def run(plan: Plan, found: list[Finding]) -> Run:
        found = [*found, *(each.finding for each in plan.judged if each.finding)]
        return Run(Result(options.seed, options.effort, [case.entry for case in plan.cases], found), [plan])

    return result, run(before, old_findings), run(after, new_findings)


def review(old: Document, new: Document, options: Options) -> Result:
    """The claims that changed, those that depend on them, and any others that fail in the new text."""
    return review_runs(old, new, options)[0]
