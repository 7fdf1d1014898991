"""How good the suggested repairs are, on false edits: python -m benchmarks.repairs NOTES EDITS.jsonl"""

import json
import sys
from collections import Counter
from pathlib import Path

from checks.checking.check import check_documents
from checks.checking.recipes import Recipe
from checks.documents.read import parse_document
from checks.options import Options
from checks.review.strength import Compare
from checks.running.execute import execute


def outcome(notes: Path, old: str, new: str) -> str:
    """How the first suggestion for the edited notes compares with the claim as it was."""
    text = notes.read_text("utf-8")
    run = check_documents([parse_document(text.replace(old, new), notes)], Options())
    cases = run.plans[0].cases
    case = next((case for case in cases if case.entry.repair), None)
    if case is None or case.entry.repair is None:
        return "no suggestion" if run.result.status == 1 else "not refuted"
    recipe, repair = Recipe.of(case, {}), case.entry.repair
    label = next(label for label, saved in recipe.source["reading"].items() if saved == repair["replaces"])
    repaired = recipe.varied(label, repair["formula"])
    (original,) = (
        each.problem
        for each in check_documents([parse_document(text, notes)], Options(only=(case.entry.id,))).plans[0].cases
        if each.entry.id == case.entry.id
    )
    assert original and repaired and repaired.problem
    change = execute([Compare(original, repaired.problem, 0)], Options())[0].get("change")
    return "equivalent" if change == "equivalent" else "best constant" if repair["sharpened"] else "holds, but differs"


if __name__ == "__main__":
    counts: Counter[str] = Counter()
    for edit in map(json.loads, Path(sys.argv[2]).read_text("utf-8").splitlines()):
        if edit["truth"] == "false":
            counts[found := outcome(Path(sys.argv[1]), edit["old"], edit["new"])] += 1
            print(f"{found:20} {edit['id']}", flush=True)
    print(dict(counts))
