"""Score the search alone on labelled standalone statements."""

import argparse
import json
import time
from collections import Counter
from pathlib import Path

from checks.errors import ReadError
from checks.language.standalone import read_statement
from checks.search.automatic import automatic_models
from checks.search.search import search

RIGHT = {"true": "supported", "false": "refuted"}


def verdict(statement: str, given: list[str], seed: int) -> str:
    try:
        read = read_statement(statement, given)
    except ReadError:
        return "undecided"
    return search(read, automatic_models(read), seed=seed).verdict


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="?", type=Path, default=Path(__file__).parent / "cases" / "claims.jsonl")
    parser.add_argument("--seeds", type=int, default=1)
    options = parser.parse_args()
    counts: Counter[tuple[int, str, str]] = Counter()
    seconds = []
    for case in map(json.loads, options.cases.read_text("utf-8").splitlines()):
        for seed in range(options.seeds):
            start = time.process_time()
            found = verdict(case["statement"], case["given"], seed)
            seconds.append(time.process_time() - start)
            counts[case.get("round", 0), case["truth"], found] += 1
            if found != RIGHT[case["truth"]]:
                print(f"{case['id']} is {case['truth']}, but {found} at seed {seed}", flush=True)
    for (batch, truth, found), count in sorted(counts.items()):
        print(f"round {batch}: {count} {truth} {found}")
    print(f"CPU seconds a case: median {sorted(seconds)[len(seconds) // 2]:.2f}, longest {max(seconds):.1f}")


if __name__ == "__main__":
    main()
