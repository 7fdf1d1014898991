"""Verifying saved counterexamples again, with no search. A result file is data: nothing in it is executed."""

import json
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from checks.catalogue.claims import Claim
from checks.catalogue.compile import Unreadable
from checks.catalogue.loading import load_catalogue
from checks.checking.examples import add_working
from checks.checking.plan import catalogue_sources
from checks.checking.recipes import rebuild
from checks.checking.verdicts import refute
from checks.errors import InputError, ReadError
from checks.language.printer import latex
from checks.options import Options
from checks.results import SCHEMA, VERDICTS, Entry, Finding, Result
from checks.running.execute import execute
from checks.running.tasks import Certify


def _known(kind: Any, saved: dict[str, Any]) -> Any:
    return kind(**{each.name: saved[each.name] for each in fields(kind) if each.name in saved})


def load_result(path: Path) -> Result:
    try:
        saved = json.loads(path.read_bytes())
        if saved["schema"] > SCHEMA:
            raise InputError(f"{path}: written by a later lemmacheck (schema {saved['schema']}); upgrade to read it")
        claims = [_known(Entry, entry) for entry in saved["claims"]]
        if not (claims or saved["findings"]) or any(entry.verdict not in VERDICTS for entry in claims):
            raise ValueError("it has no claims, or an unknown verdict")
        findings = [_known(Finding, finding) for finding in saved["findings"]]
        extra = {
            key: value for key, value in saved.items() if key not in ("schema", "seed", "effort", "claims", "findings")
        }
        return Result(saved["seed"], saved.get("effort", "normal"), claims, findings, extra)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path}: not a result of `lemmacheck ... --format json`") from None


def _are_texts(*lists: object) -> bool:
    return all(isinstance(each, list) and all(isinstance(text, str) for text in each) for each in lists)


def _fits(entry: Entry, claims: Mapping[str, Claim]) -> bool:
    """Whether the `source` names one of these claims, or a scope of one."""
    match entry.source:
        case {"scope": [str(owner), int(depth), *rest], "statement": str(), "given": given, "host": str(host)}:
            depths = len(claims[owner].context.lineage()) if owner in claims else 0
            return -depths <= depth < depths and host in ("", *claims) and not rest[3:] and _are_texts(given, *rest[:2])
    return "scope" not in entry.source and entry.id in list(claims)


def _origin(entry: Entry, options: Options) -> str:
    """The catalogue of a saved claim, whose `source` may be any JSON. Only the command line can name a file to load."""
    match entry.source:
        case {"catalogue": str(name), "reading": dict(reading)}:
            origin = next((each for each in catalogue_sources(options) if load_catalogue(each).name == name), None)
            if origin is None:
                raise ReadError(f"it needs the catalogue {name}; name its file with --catalogue")
            properties = (each for each in reading.values() if not isinstance(each, str | None))
            if _are_texts(*properties) and _fits(entry, load_catalogue(origin).by_id):
                return origin
        case {"statement": str(), "given": given} if _are_texts(given) and "catalogue" not in entry.source:
            return ""
    raise ReadError("its `source` is not as this catalogue writes it")


def replay(path: Path, options: Options) -> Result:
    """A counterexample that does not verify makes its claim undecided.

    Other verdicts are passed on as saved. The result lists their claims under `unverified`.
    """
    result = load_result(path)
    result.extra["unverified"] = [entry.id for entry in result.claims if entry.verdict != "refuted"]
    pending = []
    for entry in (entry for entry in result.claims if entry.verdict == "refuted"):
        entry.verdict = "undecided"
        try:
            pending.append(rebuild(entry, _origin(entry, options)))
        except (ReadError, Unreadable) as error:
            entry.message = f"the saved statement cannot be rebuilt: {error}"
    tasks = [Certify(case.problem, json.dumps(case.entry.witness), case.text) for case in pending if case.problem]
    for case, outcome in zip(pending, execute(tasks, options), strict=True):
        if outcome.get("witness"):
            refute(case, outcome["witness"])
            if case.problem and not case.problem.catalogue:
                case.entry.reading = latex(case.problem.statement.conclusion)
        else:
            reason = outcome.get("failure", "the statement does not fail there")
            case.entry.message = f"the saved counterexample does not verify ({reason}); check the document again"
    add_working([case for case in pending if case.entry.verdict == "refuted"], [], options)
    return result
