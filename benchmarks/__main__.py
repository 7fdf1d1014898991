"""All the speed figures, each as a ratio within this run."""

import argparse
from pathlib import Path

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument(
    "notes", type=Path, nargs="*", help="a Markdown edition of the notes; by default the bundled statements"
)
parser.add_argument("--edits", type=Path, help="false edits of the notes, as JSON lines with `old` and `new`")
parser.add_argument("--lecture", type=Path, help="notes that have no catalogue")
parser.add_argument("--folder", type=Path, help="a folder of such notes")
parser.add_argument("--skip", choices=("kernels", "interfaces", "audit"), action="append", default=[])
arguments = parser.parse_args()

if "interfaces" not in arguments.skip:
    from benchmarks.interfaces import Inputs, table

    others = {name: getattr(arguments, name) for name in ("edits", "lecture", "folder")}
    for line in table(Inputs(*arguments.notes, **others, audit="audit" not in arguments.skip)):
        print(line, flush=True)
if "kernels" not in arguments.skip:
    from threadpoolctl import threadpool_limits

    from benchmarks.kernels import kernel_rows, markdown

    with threadpool_limits(1):
        print(markdown(kernel_rows()))
