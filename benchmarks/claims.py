"""Score `claim` on labelled statements, with the processor time of each beyond start-up."""

import argparse
import json
import os
import re
from collections import Counter
from importlib import import_module
from pathlib import Path
from statistics import median

from checks.api import claim
from checks.checking import repair

RIGHT = {"true": ("proved", "supported"), "false": ("refuted",)}
# A worker that is forked from this process inherits them.
PRELOADED = (
    "checks.search.search",
    "checks.search.automatic",
    "checks.search.worked.example",
    "checks.proof.prove",
    "hypothesis.strategies",
    "scipy.optimize",
    "sympy",
    "z3",
)


def _seconds() -> float:
    """Of this process and of its workers."""
    return sum(os.times()[:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="one JSON object a line, with id, statement, given and truth")
    parser.add_argument("--only", default="", help="a pattern for the ids")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="also list the statements that came out right")
    parser.add_argument("--no-repairs", action="store_true", help="stop at the verdict, which a repair never changes")
    options = parser.parse_args()
    if options.no_repairs:
        repair.REPAIRS = 0
    for module in PRELOADED:
        import_module(module)
    cases = map(json.loads, options.cases.read_text("utf-8").splitlines())
    counts: Counter[tuple[str, str]] = Counter()
    seconds = []
    for case in (case for case in cases if re.search(options.only, case["id"])):
        for seed in range(options.seeds):
            start = _seconds()
            entry = claim(case["statement"], case["given"], seed=seed, cache=False, jobs=1)
            seconds.append(_seconds() - start)
            counts[case["truth"], entry.verdict] += 1
            if options.verbose or entry.verdict not in RIGHT[case["truth"]]:
                outcome = f"{case['id']} is {case['truth']}: {entry.verdict} at seed {seed}"
                print(f"{seconds[-1]:5.1f} s  {outcome}. {entry.message}", flush=True)
    for (truth, verdict), count in sorted(counts.items()):
        print(f"{count} {truth} {verdict}")
    print(f"CPU seconds a statement: median {median(seconds):.2f}, longest {max(seconds):.1f}")


if __name__ == "__main__":
    main()
