"""Generate statements from the whole grammar, and compare the evaluator, the prover and brute force on them.

Run it as `python benchmarks/differential.py 50000`. It prints each disagreement, and exits with 1 if there is any.
"""

import argparse
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, seed, settings

sys.path[0] = str(Path(__file__).resolve().parents[1] / "tests")

from differential import comparisons  # noqa: E402
from differential.clauses import clauses_with_evaluator  # noqa: E402
from differential.grammar import cases, lemmas  # noqa: E402

# Each comparison, what it is run on, and its share of the statements.
PARTS = {
    "values": (comparisons.evaluator_with_brute_force, cases(), 0.4),
    "clauses": (clauses_with_evaluator, cases(), 0.1),
    "deep": (comparisons.evaluator_with_brute_force, cases(3), 0.2),
    "wordings": (comparisons.wordings_with_each_other, cases(), 0.1),
    "proofs": (comparisons.prover_with_search, lemmas(), 0.2),
}
BATCH = 50  # in a longer run, Hypothesis spends most examples on variations of earlier ones


def run(part: str, count: int, start: int) -> Counter[str]:
    comparison, strategy, _ = PARTS[part]
    outcomes: Counter[str] = Counter()

    seen = set()

    def compare(case: object) -> None:
        if len(seen) == count or repr(case) in seen:
            return
        seen.add(repr(case))
        try:
            outcomes[comparison(case)] += 1
        except Exception as error:
            outcomes["FAULT"] += 1
            place = traceback.extract_tb(error.__traceback__)[-1]
            print(f"{case}\n    {error!r} at {Path(place.filename).name}:{place.lineno}", flush=True)

    options = settings(
        max_examples=BATCH, phases=[Phase.generate], deadline=None, database=None, suppress_health_check=HealthCheck
    )
    while len(seen) < count:
        seed(f"{start} {part} {len(seen)}")(options(given(strategy)(lambda case: compare(case))))()
    return outcomes


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=PARTS, help="give all the statements to one comparison")
    arguments = parser.parse_args()
    faults = 0
    for name in [arguments.only] if arguments.only else PARTS:
        before = time.process_time()
        found = run(name, round(arguments.count * (1 if arguments.only else PARTS[name][2])), arguments.seed)
        print(f"{name}: {dict(found.most_common())} in {time.process_time() - before:.0f} s of processor time")
        faults += found["FAULT"]
    sys.exit(bool(faults))
