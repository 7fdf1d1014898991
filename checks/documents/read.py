"""The way in: a file or a text becomes a `Document`."""

import re
from pathlib import Path

from checks.documents.model import Block, Directive, Document, Formula, Piece, Place, Prose
from checks.errors import InputError

TOKEN = re.compile(
    r"<!--\s*lemmacheck:\s*(\w+)(.*?)-->|<!--.*?-->|`[^`]+`|\\\((.*?)\\\)|\\\[(.*?)\\\]|\$\$(.*?)\$\$|\$([^$]+)\$", re.S
)


def read_document(path: Path) -> Document:
    try:
        return parse_document(path.read_text(encoding="utf-8-sig"), path)
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: cannot be read: {error}") from error


def parse_document(text: str, path: Path) -> Document:
    def place(offset: int) -> Place:
        return Place(str(path), text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset))

    blocks = []
    for paragraph in re.finditer(r"(#+ )?((?:.+\n?)+)", text):
        pieces: list[Piece] = []
        at, end = paragraph.span(2)
        for match in TOKEN.finditer(text, at, end):
            if text[at : match.start()].strip("\n"):
                pieces.append(Prose(text[at : match.start()], place(at)))
            at, group = match.end(), match.lastindex
            if group == 2:
                pieces.append(Directive(match[1], match[2].strip(), place(match.start())))  # type: ignore[arg-type]
            elif group:
                body = match[group].strip()
                pieces.append(Formula(body, body, place(text.index(body, match.start(group))), group in (4, 5)))
        if text[at:end].strip():
            pieces.append(Prose(text[at:end].rstrip(), place(at)))
        level = len(paragraph[1] or " ") - 1
        blocks.append(Block("heading" if level else "paragraph", tuple(pieces), level))
    return Document(str(path), tuple(blocks))
