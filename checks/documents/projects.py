"""The macros that a page gets from its front matter and from the Quarto project around it."""

import re
from collections.abc import Iterator
from typing import Any

from checks.documents.macros import DEFINITION, Macro, Macros
from checks.documents.sources import PROJECT, Sources
from checks.documents.text import Scanner, Text

SETTINGS = (*PROJECT, "_metadata.yml", "_metadata.yaml")
INCLUDES = re.compile(r"include-(?:in-header|before(?:-body)?)|header-includes|in_header|before_body|metadata-files")
FILE_NAME = re.compile(r"[\w./ -]+\.(?:tex|sty|html?|[qR]?md|js|ya?ml)")
DEFINES = re.compile(rf"%.*|\\%|{DEFINITION}")
# An entry of the table `macros` of MathJax or KaTeX: `RR: "\\mathbb{R}"` or `norm: ["\\|#1\\|", 1]`.
TABLE = re.compile(r"""\b[mM]acros["']?\s*+:\s*+\{""")
ENTRY = re.compile(
    r"""(?>(?:\s|,|//.*)*)["']?\\*+([a-zA-Z]++)["']?\s*+:\s*+(\[\s*+)?(["'])((?>(?:\\.|(?!\3).)*))\3(?(2)[^\]]*+\])"""
)
MAX_SETTINGS = 10_000


def define_all(text: Text, macros: Macros) -> None:
    cursor = Scanner(text)
    while match := DEFINES.search(text.chars, cursor.at):
        cursor.at = match.end()
        if match[0][0] == "\\" and match[0] != r"\%":
            macros.define(match[0], cursor)
    for table in TABLE.finditer(text.chars):
        at = table.end()
        while entry := ENTRY.match(text.chars, at):
            body, at = re.sub(r"\\(.)", r"\1", entry[4]), entry.end()
            arity = max(map(int, re.findall("#([1-9])", body)), default=0)
            macros.table[f"\\{entry[1]}"] = Macro(body, (None,) * arity)


def _included(settings: Text) -> Iterator[str]:
    """The files that the settings put before the body. Settings that are no YAML put none."""
    if not INCLUDES.search(settings.chars):
        return
    import yaml

    try:
        pending: list[tuple[Any, bool]] = [(yaml.compose(settings.chars, yaml.SafeLoader), False)]
    except (yaml.YAMLError, RecursionError):
        return
    # Aliases can make a few lines stand for a huge tree.
    for (node, wanted), _ in zip(pending, range(MAX_SETTINGS), strict=False):
        if isinstance(node, yaml.MappingNode):
            pending += (
                (value, wanted or bool(isinstance(key.value, str) and INCLUDES.fullmatch(key.value)))
                for key, value in node.value
            )
        elif isinstance(node, yaml.SequenceNode):
            pending += ((value, wanted) for value in node.value)
        elif wanted and FILE_NAME.fullmatch(node.value):
            yield node.value


def apply_settings(settings: Text, sources: Sources, macros: Macros) -> None:
    """`settings` are part of the file that is being read."""
    define_all(settings, macros)
    for name in dict.fromkeys(_included(settings)):
        # As in a preamble, a missing file may be one that a build makes.
        if path := sources.find(name, "", settings):
            with sources.including(path, name, settings) as text:
                if path.suffix in (".yml", ".yaml"):
                    apply_settings(text, sources, macros)
                else:
                    define_all(text, macros)


def apply_project(start: Text, sources: Sources, macros: Macros) -> None:
    """Apply the settings of the project's folder, and then of each folder down to the page's own."""
    for path in (folder / name for folder in reversed(sources.folders) for name in SETTINGS):
        if path.is_file() and sources.allows(path):
            with sources.including(path, path.name, start) as text:
                apply_settings(text, sources, macros)
