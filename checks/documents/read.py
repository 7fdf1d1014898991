"""The way in: a file or a text becomes a `Document`."""

from pathlib import Path

from checks.documents.html import HtmlReader
from checks.documents.latex import read_latex
from checks.documents.markdown import MarkdownReader
from checks.documents.model import Document
from checks.documents.sources import Sources, load

LATEX = (".tex", ".ltx", ".latex")
HTML = (".html", ".htm", ".xhtml")
MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")


def read_document(path: Path) -> Document:
    """Read the file at `path`. Raises InputError, with the place and the cause, if it is unusable."""
    return parse_document(load(path), path)


def parse_document(text: str, path: Path) -> Document:
    """Read `text` as if it were the file at `path`, which gives the format, the places and the included files."""
    sources = Sources(path)
    content, suffix = sources.add(text, path), path.suffix.lower()
    if suffix in LATEX:
        builder = read_latex(content, sources)
    elif suffix in HTML:
        builder = HtmlReader(sources).read(content)
    else:
        builder = MarkdownReader(sources, plain=suffix not in MARKDOWN).read(content)
    return builder.finish(str(path))
