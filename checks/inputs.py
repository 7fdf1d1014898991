"""The documents that a command names, as files or as folders, and checking them."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from checks.checking.check import Run, check_plans
from checks.checking.plan import Plan, bundled_documents, make_plan
from checks.documents.model import HTML, LATEX, MARKDOWN, Document
from checks.documents.read import read_document
from checks.errors import InputError, NothingToCheck
from checks.options import Options
from checks.results import Entry, Result

FileName = str | os.PathLike[str]
SUFFIXES = (*LATEX, *MARKDOWN, *HTML, ".txt")
# What other programs put into a folder of notes: copies of them, and other people's files.
GENERATED = ("node_modules", "_site", "_book", "_build", "_freeze", "site_libs")


@dataclass
class Inputs:
    """A file that was only `found` in a folder, and is unusable, is `refused`: it has an undecided entry."""

    documents: list[Document] = field(default_factory=list)
    found: set[str] = field(default_factory=set)
    refused: list[Entry] = field(default_factory=list)

    def refuse(self, file: str, error: InputError) -> None:
        if file not in self.found:
            raise error
        self.refused.append(Entry("file", "undecided", file, 1, 1, message=f"it was not checked: {error}"))

    def plans(self, options: Options) -> list[Plan]:
        plans = []
        for document in self.documents:
            try:
                plans.append(make_plan(document, options))
            except InputError as error:
                self.refuse(document.file, error)
        return plans


def _is_notes(path: Path) -> bool:
    """A report of ours is not, though it quotes them."""
    if path.suffix.lower() in HTML and os.path.isfile(path) and os.access(path, os.R_OK):
        with path.open("rb") as file:
            return " · lemmacheck</title>".encode() not in file.read(4096)
    return os.path.isfile(path)


def _files_in(folder: Path) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        raise InputError(f"{error.filename}: cannot be read: {error.strerror}.")

    for parent, folders, files in os.walk(folder, onerror=unreadable):
        ours = (name for name in folders if name[0] != "." and name not in GENERATED)
        folders[:] = sorted(name for name in ours if not os.path.exists(Path(parent, name, "pyvenv.cfg")))
        paths = (Path(parent, name) for name in sorted(files) if name[0] != ".")
        yield from (path for path in paths if path.suffix.lower() in SUFFIXES and _is_notes(path))


def read_inputs(names: Sequence[FileName], options: Options) -> Inputs:
    """The bundled statements, if there are no names."""
    if not names:
        return Inputs(bundled_documents(options))
    inputs, paths = Inputs(), dict[str, Path]()
    for named in map(Path, names):
        within = list(_files_in(named)) if os.path.isdir(named) else [named]
        if not within:
            raise NothingToCheck(f"{named}: nothing to check. No file in this folder ends in {', '.join(SUFFIXES)}")
        inputs.found |= {str(path) for path in within if path != named}
        for path in within:
            paths.setdefault(os.path.realpath(path), path)
    for path in paths.values():
        try:
            inputs.documents.append(read_document(path))
        except InputError as error:
            inputs.refuse(str(path), error)
    included = {os.path.realpath(name) for document in inputs.documents for name in document.included}
    parts = {name for name in inputs.found if os.path.realpath(name) in included}
    inputs.documents = [document for document in inputs.documents if document.file not in parts]
    inputs.refused = [entry for entry in inputs.refused if entry.file not in parts]
    return inputs


def check_inputs(inputs: Inputs, options: Options) -> Run:
    plans = inputs.plans(options)
    if not plans:
        raise InputError("\n".join(f"{entry.file}: {entry.message}" for entry in inputs.refused))
    try:
        run = check_plans(plans, options)
    except NothingToCheck as nothing:
        if not (inputs.refused or options.allow_empty):
            raise
        run = Run(nothing.result or Result(options.seed, options.effort), plans)
    run.result.claims += () if options.only else inputs.refused
    run.result.strict = options.strict
    return run
