"""The grammar of the command line. It imports nothing of the engine, so that `--help` is quick."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from checks.errors import InputError
from checks.output.terminal import emit

EFFORTS = ("quick", "normal", "deep")
FORMATS = ("text", "json", "junit", "github")
_STATUS = """exit status:
  0  every claim is proved or supported
  1  something is refuted
  2  bad usage or unusable input
  3  nothing is refuted, but something is undecided or missing, or with --strict suspect"""
_NOTES = "Markdown, Quarto, LaTeX, HTML or plain text, or a folder of them (default: the bundled statements)"
# No argument of a process can hold this character, so it can mark those that only look like options.
_SHIELD = "\0"


class _Parser(argparse.ArgumentParser):
    def print_help(self, file: Any = None) -> None:
        emit(self.format_help())

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{self.prog}: {message.replace(_SHIELD, '')}; see `{self.prog} --help`")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        from importlib.metadata import version

        emit(f"lemmacheck {version('lemmacheck')}\n")
        parser.exit()


def _latex(text: str) -> str:
    return text.removeprefix(_SHIELD)


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text} is not a whole number")
    return int(text)


def _shielded(arguments: Sequence[str]) -> list[str]:
    """Formulas may begin with a minus sign, which argparse would take for the start of an option."""
    shielded, values = [], 0
    for argument in arguments:
        negative = argument[:1] == "-" and argument[:2] != "--" and argument not in ("-h", "-o", "-v")
        statement = arguments[0] == "claim" and negative and not argument[1:].isdecimal()
        shielded.append(_SHIELD + argument if values or statement else argument)
        values = values - 1 if values else {"--given": 1, "--replace": 2}.get(argument, 0)
    return shielded


def _add_options(command: argparse.ArgumentParser, formats: Sequence[str], *, only: bool, search: bool) -> None:
    group = command.add_argument_group("running")
    if only:
        group.add_argument("--only", action="append", default=[], metavar="ID", help="just this claim (repeatable)")
    if search:
        group.add_argument("--effort", choices=EFFORTS, default="normal", help="how long to search (default: normal)")
        group.add_argument("--seed", type=int, default=0, metavar="N", help="of the search (default: 0)")
    group.add_argument("--no-cache", action="store_true", help="neither read nor write saved results")
    group.add_argument("--jobs", type=_count, default=0, metavar="N", help="worker processes (default: one a core)")
    group.add_argument(
        "--catalogue",
        action="append",
        default=[],
        metavar="FILE.py",
        help="add a catalogue of claims; `none` turns the installed ones off (repeatable)",
    )
    group.add_argument("--scheduler", default="", metavar="ADDRESS", help="run on the Dask cluster at this address")
    group = command.add_argument_group("output")
    group.add_argument("--strict", action="store_true", help="exit with 3 if something is suspect")
    if formats:
        group.add_argument("--format", choices=formats, default="text", help="(default: text)")
        group.add_argument("-v", "--verbose", action="store_true", help="list passing claims and every finding")
    group.add_argument("-o", "--output", required=not formats, metavar="FILE", help="write to this file")


def _parser() -> argparse.ArgumentParser:
    style: dict[str, Any] = {
        "epilog": _STATUS,
        "formatter_class": argparse.RawDescriptionHelpFormatter,
        "allow_abbrev": False,
    }
    parser = _Parser(
        prog="lemmacheck", description="Prove, support or refute the formulas in mathematical notes.", **style
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND", title="commands")

    def command(
        name: str, summary: str, formats: Sequence[str] = FORMATS, *, only: bool = True, search: bool = True
    ) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.", **style)
        added.set_defaults(only=[], effort="normal", seed=0, verbose=False, changed_only=False, allow_empty=False)
        _add_options(added, formats, only=only, search=search)
        return added

    check = command("check", "check the formulas in documents")
    check.add_argument("notes", nargs="*", metavar="NOTES", help=_NOTES)
    check.add_argument("--allow-empty", action="store_true", help="exit with 0 if there is nothing to check")

    claim = command("claim", "check one statement", only=False)
    claim.add_argument("statement", type=_latex, metavar="STATEMENT", help="a relation in LaTeX")
    claim.add_argument(
        "--given", action="append", default=[], type=_latex, metavar="HYPOTHESIS", help="in LaTeX (repeatable)"
    )

    review = command("review", "judge a proposed correction", (*FORMATS, "markdown", "html"))
    review.add_argument("notes", nargs="+", metavar="NOTES", help="OLD and NEW, or one file with --base or --replace")
    review.add_argument("--changed-only", action="store_true", help="leave old errors out of the exit status")
    source = review.add_mutually_exclusive_group()
    source.add_argument("--base", metavar="GIT_REF", help="compare the file with its text at this revision")
    source.add_argument(
        "--replace",
        nargs=2,
        type=_latex,
        metavar=("OLD_TEXT", "NEW_TEXT"),
        help="try this edit, leaving the file as is",
    )

    audit = command("audit", "count the misstatements that would be caught, and bracket each constant")
    audit.add_argument("notes", nargs="*", metavar="NOTES", help=_NOTES)

    report = command("report", "write the reviewer's HTML page", ())
    report.add_argument("notes", nargs="*", metavar="NOTES", help=_NOTES)
    report.add_argument("--audit", action="store_true", help="add the stated and the best constants")

    explain = command("explain", "show how one claim was read, and its evidence", only=False)
    explain.add_argument("id", metavar="ID", help="as `check --verbose` lists it")
    explain.add_argument("notes", nargs="*", metavar="NOTES", help=_NOTES)

    replay = command("replay", "verify saved counterexamples again, with no search", only=False, search=False)
    replay.add_argument("result", metavar="RESULT.json", help="written with --format json")
    return parser


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = _parser()
    if not arguments:
        parser.print_help()
        parser.exit(2)
    parsed, rest = parser.parse_known_args(_shielded(arguments))
    # argparse takes only the first run of files, though options may stand between them.
    if rest and ("notes" not in parsed or any(each.startswith("-") for each in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:
        parsed.notes = [*parsed.notes, *rest]
    return parsed
