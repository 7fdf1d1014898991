"""Verifying saved counterexamples again, with no search. A result file is data: nothing in it is executed."""

import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from checks.catalogue.compile import Compiler, Unreadable
from checks.catalogue.editions import reference
from checks.catalogue.loading import load_catalogue
from checks.checking.annotations import inherited
from checks.checking.cases import restored_reading
from checks.checking.plan import catalogue_sources
from checks.checking.verdicts import refute
from checks.errors import InputError, ReadError
from checks.language.standalone import read_statement
from checks.options import Options
from checks.results import SCHEMA, VERDICTS, Entry, Finding, Result
from checks.running.execute import execute
from checks.running.tasks import Certify, Problem


def _known(kind: Any, saved: dict[str, Any]) -> Any:
    return kind(**{each.name: saved[each.name] for each in fields(kind) if each.name in saved})


def load_result(path: Path) -> Result:
    try:
        saved = json.loads(path.read_bytes())
        if saved["schema"] > SCHEMA:
            raise InputError(f"{path}: written by a later lemmacheck (schema {saved['schema']}); upgrade to read it")
        claims = [_known(Entry, entry) for entry in saved["claims"]]
        if not claims or any(entry.verdict not in VERDICTS for entry in claims):
            raise ValueError("it has no claims, or an unknown verdict")
        findings = [_known(Finding, finding) for finding in saved["findings"]]
        extra = {
            key: value for key, value in saved.items() if key not in ("schema", "seed", "effort", "claims", "findings")
        }
        return Result(saved["seed"], saved.get("effort", "normal"), claims, findings, extra)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: not a result of `lemmacheck ... --format json` ({error})") from None


@dataclass(frozen=True)
class _Rebuilt:
    problem: Problem
    text: str


def _rebuild(entry: Entry, options: Options) -> _Rebuilt:
    source = entry.source
    if "catalogue" not in source:
        return _Rebuilt(Problem(read_statement(source["statement"], source["given"])), source["statement"])
    origin = next(
        (each for each in catalogue_sources(options) if load_catalogue(each).name == source["catalogue"]), None
    )
    if origin is None:
        raise ReadError(f"it needs the catalogue {source['catalogue']}; name its file with --catalogue")
    catalogue = load_catalogue(origin)
    own = reference(catalogue).reading
    compiler = Compiler(catalogue, own | restored_reading(source["reading"]), own)
    if "scope" in source:
        owner, depth = source["scope"]
        statement = inherited(
            source["statement"], source["given"], catalogue.by_id[owner].scope.lineage()[depth], compiler
        )
        return _Rebuilt(Problem(statement, origin, source["host"], annotated=True), source["statement"])
    claim = catalogue.by_id[entry.id]
    return _Rebuilt(Problem(compiler.statement(claim), origin, claim.id), compiler.reading[claim.label].latex)


def replay(path: Path, options: Options) -> Result:
    """A counterexample that does not verify makes its claim undecided. Other verdicts are passed on as saved."""
    result = load_result(path)
    pending = []
    for entry in (entry for entry in result.claims if entry.verdict == "refuted"):
        entry.verdict = "undecided"
        try:
            pending.append((entry, _rebuild(entry, options)))
        except (ReadError, Unreadable, KeyError, TypeError, ValueError, IndexError, AttributeError) as error:
            entry.message = f"the saved statement cannot be rebuilt: {error}"
    tasks = [Certify(rebuilt.problem, json.dumps(entry.witness), rebuilt.text) for entry, rebuilt in pending]
    for (entry, rebuilt), outcome in zip(pending, execute(tasks, options), strict=True):
        if outcome.get("witness"):
            refute(entry, outcome["witness"], rebuilt.text)
        else:
            reason = outcome.get("failure", "the statement does not fail there")
            entry.message = f"the saved counterexample does not verify ({reason}); check the document again"
    return result
