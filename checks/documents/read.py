"""The way in: a file or a text becomes a `Document`."""

from pathlib import Path

from checks.documents.builder import Builder
from checks.documents.html import HtmlReader
from checks.documents.latex import LatexReader
from checks.documents.markdown import MarkdownReader
from checks.documents.model import HTML, LATEX, MARKDOWN, Document
from checks.documents.numbering import Numbering
from checks.documents.projects import apply_project
from checks.documents.sources import Sources, load


def read_document(path: Path) -> Document:
    """Read the file at `path`. Raises InputError, with the place and the cause, if it is unusable."""
    return parse_document(load(path), path)


def parse_document(text: str, path: Path) -> Document:
    """Read `text` as if it were the file at `path`, which gives the format, the places and the included files."""
    builder = _read(text, path, Numbering({}))
    if builder.numbering.referred_ahead:
        # As in LaTeX, a reference to what comes later takes a second pass.
        builder = _read(text, path, Numbering(builder.numbering.labels))
    return builder.finish(str(path))


def _read(text: str, path: Path, numbering: Numbering) -> Builder:
    sources = Sources(path)
    content, suffix = sources.add(text, path), path.suffix.lower()
    if suffix in LATEX:
        return LatexReader(sources, numbering).read(content)
    if suffix in HTML:
        return HtmlReader(sources, numbering).read(content)
    reader = MarkdownReader(sources, numbering, plain=suffix not in MARKDOWN)
    if content and suffix in MARKDOWN:
        apply_project(content, sources, reader.expander.macros)
    return reader.read(content)
