"""The columns of a LaTeX table, some of which may be set as mathematics with no delimiters in their cells."""

import re

from checks.documents.text import EMPTY, Scanner, Text

TABLES = {"tabular": 0, "tabular*": 1, "tabularx": 1, "tabulary": 1, "longtable": 0, "longtable*": 0}
MAX_COLUMNS = 200
OPENS_MATH = re.compile(r"\$|\\\(|\\begin\s*\{math\}")
COLUMN = re.compile(r"[^\s{}]")
CELL_TOKEN = re.compile(r"\\(?:begin|end|tabularnewline)\b|\\.|[{}&]", re.S)
RULES = re.compile(
    r"(?>(?:\s|\\(?:hline|(?:top|mid|bottom)rule|addlinespace|end(?:first)?head)\b(?:\[[^\]]{0,20}\])?"
    r"|\\(?:cline|cmidrule|noalign|rowcolor)(?:\([a-z]*\))?\{[^{}]*+\})*)"
)


def math_columns(specification: Text, types: dict[str, str], depth: int = 0) -> str:
    """A letter for each column: `m` if it is mathematics, and otherwise `t`. `types` has those defined so far."""
    cursor, columns, math = Scanner(specification), "", False
    while len(columns) < MAX_COLUMNS and depth < 4 and (letter := cursor.take(COLUMN)):
        if letter.chars == "*":
            count, repeated = cursor.word(), math_columns(cursor.argument() or EMPTY, types, depth + 1)
            columns += repeated * (int(count) if re.fullmatch("[0-9]{1,2}", count) else 0)
        elif letter.chars in "<>@!":
            math |= bool(OPENS_MATH.search(cursor.word())) and letter.chars == ">"
        elif letter.chars.isalpha():
            columns, math = columns + ("m" if math else types.get(letter.chars, "t")), False
            cursor.option()
            while cursor.text.chars.startswith("{", cursor.at) and cursor.argument() is not None:
                pass
    return columns[:MAX_COLUMNS]


def cell(cursor: Scanner) -> Text:
    """Consume a cell up to the mark that ends it."""
    depth, start, end = 0, cursor.at, len(cursor.text)
    for match in CELL_TOKEN.finditer(cursor.text.chars, start):
        depth += (match[0] in ("{", r"\begin")) - (match[0] in ("}", r"\end"))
        if depth < 0 or (depth == 0 and match[0] in ("&", "\\\\", r"\tabularnewline")):
            end = match.start()
            break
    cursor.at = end
    return cursor.text[start:end]
