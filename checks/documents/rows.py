"""From the rows and columns of a display to the formulas that it states."""

import re
from typing import NamedTuple

from checks.documents.delimiters import INNER, OUTER, WORDS
from checks.documents.text import DIRECTIVE, Text

GROUP = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"
DECORATION = re.compile(
    rf"\\(?:label|tag\*?|color|textcolor|[hv]?phantom|vspace\*?)\s*+{GROUP}|{DIRECTIVE}"
    r"|\\(?:nonumber|notag|qedhere|allowbreak|displaybreak(?:\[\d\])?|xspace|ensuremath|protect|relax)(?![a-zA-Z])"
    r"|\\MoveEqLeft(?:\[\d\])?|(?P<kept>\\\\)"
)
TOKEN = re.compile(
    r"\\(?P<side>begin|end)\s*+\{(?P<name>[a-zA-Z]+)\*?\}"
    r"|(?P<row>\\\\\*?(?:\[\s*-?[\d.]+\s*(?:[a-z]{2}|\\[a-z]+)\s*\])?|\\cr\b)"
    r"|(?P<wrapper>\\(?:lefteqn|shoveleft|shoveright)\s*+\{)|(?P<system>\\left\s*+(?:\\\{|\\lbrace|\.)\s*+(?=\\begin))"
    r"|(?P<column>&(?:\s*+&)*+)|\\.|[{}]"
)
LAYOUT = re.compile(f"{OUTER}|{INNER}")
LAYOUT_ARGUMENTS = re.compile(r"(?:\[[tbc]\])?(?:\{(?:\d+|[rclCLRs]{2,})\})?")
HAS_LAYOUT = re.compile(r"&|\\(?:\\|begin|cr\b)")

RELATION = (
    r"(?::?=|[<>≤≥≠≈≡⩽⩾∈⊂⊆⪯⪰⇒⇔]|\\(?:[lg]eq?(?:q|slant)?|[lg]t|neq?|ll|gg|approx|sim(?:eq)?|asymp|equiv|cong|propto|not"
    r"|lesssim|gtrsim|(?:prec|succ)(?:eq)?|su[bp]set(?:eq)?|in|to|coloneqq?|eqqcolon|triangleq|doteq|implies|iff"
    r"|(?:[lL]ong)?(?:[rR]ight|[lL]eftright)arrow|xrightarrow|overset|stackrel|mathrel)(?![a-zA-Z]))"
)
OPERATOR = r"(?:[+*/×·−-]|\\(?:times|cdot|pm|mp|div|cup|cap|otimes|oplus|circ|wedge|vee|setminus)(?![a-zA-Z]))"
PADDING = rf"(?:\s|~|\{{\}}|\\[,;:! ]|\\q?quad|\\hspace\*?{GROUP}|\\left\.)*+"
HAS_RELATION = re.compile(RELATION)
STARTS_WITH_RELATION = re.compile(PADDING + RELATION)
STARTS_WITH_OPERATOR = re.compile(PADDING + OPERATOR)
STARTS_WITH_MINUS = re.compile(PADDING + "[−-]")
STARTS_WITH_CONDITION = re.compile(PADDING + r"\\(?:forall|(?:text[a-z]*|mbox)\{\s*\(?(?:for|if|when|where|with)\b)")
IS_PADDING = re.compile(PADDING).fullmatch
ENDS_OPEN = re.compile(rf"(?<![\^_])(?:{RELATION}|{OPERATOR})(?:\s|\{{\}}|\\right\.)*\Z")
# Relations and brackets in these say nothing about the row as a whole.
SCRIPT_OR_WORDS = re.compile(rf"[_^]{GROUP}|{WORDS}|\\left\s*+\\\{{(?=\s*+\\begin)")
# "(by Jensen)" beside a step of a chain explains it. "(for x > 0)" restricts it, and has to stay.
REASON = re.compile(
    r"(?:\\q?quad\s*+){1,4}\(?\\(?:text[a-z]*|mbox)\{\s*+(?![^{}]*\b(?:for|if|when|where|provided|assuming)\b)"
    r"(?:(?<=\(\\text\{)|[(\[]|by |since |using |from |because )(?:[^{}]|\{[^{}]*+\})*+\}\)?\s*+\Z"
)
SPLIT_BRACKET = re.compile(r"\\right\.(?:\s|\\q?quad|\\[,;!]|\{\})*+\\left\.")


class Row(NamedTuple):
    text: Text
    # Whether it begins right of an alignment mark, and whether its environment holds one formula only.
    indented: bool
    one_formula: bool


def formulas(body: Text) -> list[Text]:
    """The formulas in the body of a display or of inline mathematics, without labels and alignment marks."""
    body = body.sub(DECORATION, lambda match: body.group(match) if match["kept"] else "")
    if not HAS_LAYOUT.search(body.chars):
        return [_trim(body)] if body.chars.strip() else []
    chains: list[list[Text]] = []
    related, brackets = False, 0
    for row in _rows(body):
        bare = SCRIPT_OR_WORDS.sub("", row.text.chars)
        relates = bool(HAS_RELATION.search(bare))
        if chains and (brackets > 0 or _continues(chains[-1][-1].chars, related, row, relates)):
            last = chains[-1].pop()
            gap = r" \quad " if STARTS_WITH_CONDITION.match(row.text.chars) else " "
            chains[-1] += [last.sub(REASON), last[-1:].becomes(gap), row.text]
        else:
            chains.append([row.text])
            related, brackets = False, 0
        related |= relates
        brackets += sum(map(bare.count, "([{")) - sum(map(bare.count, ")]}"))
    return [text for chain in chains if (text := _trim(Text.join(chain).sub(SPLIT_BRACKET)))]


def _continues(previous: str, related: bool, row: Row, relates: bool) -> bool:
    """Whether `row` goes on from `previous`. The flags say whether the chain so far, and the row, hold a relation."""
    chars = row.text.chars
    if STARTS_WITH_RELATION.match(chars) or STARTS_WITH_CONDITION.match(chars) or ENDS_OPEN.search(previous[-40:]):
        return True
    if previous.endswith((",", ";", ".")) and not previous.endswith((r"\,", r"\;", r"\right.")):
        return False
    if row.one_formula:
        return True
    if STARTS_WITH_MINUS.match(chars):
        # A leading minus may be the sign of a new left side.
        return row.indented or not (related and relates)
    # Cutting a product short would change what is claimed, so a row with no relation belongs to the one before.
    return bool(STARTS_WITH_OPERATOR.match(chars)) or (related and not relates) or (row.indented and relates > related)


def _rows(body: Text) -> list[Row]:
    rows: list[list[list[Text]]] = [[[]]]
    # For each open brace or environment, whether it only lays out rows. Marks inside the others are theirs.
    opened: list[bool] = []
    depth = at = 0
    system = one_formula = False
    for match in TOKEN.finditer(body.chars):
        end = match.end()
        if match["side"] == "begin" or match["wrapper"] or match[0] == "{":
            layout = not (depth or system) and bool(match["wrapper"] or LAYOUT.fullmatch(match["name"] or ""))
            opened.append(layout)
            depth += not layout
            if layout and match["name"] and (arguments := LAYOUT_ARGUMENTS.match(body.chars, end)):
                end = arguments.end()
                one_formula |= match["name"].startswith("multline")
        elif opened and (match["side"] or match[0] == "}"):
            layout = opened.pop()
            depth -= not layout
        else:
            layout = not depth and bool(match["row"] or match["column"])
        system = bool(match["system"])
        if layout:
            rows[-1][-1].append(body[at : match.start()])
            at = end
            if match["row"]:
                rows.append([[]])
            elif match["column"]:
                rows[-1].append([])
    rows[-1][-1].append(body[at:])
    merged = (_merge([Text.join(cell) for cell in cells], one_formula) for cells in rows)
    return [row for row in merged if not IS_PADDING(row.text.chars)]


def _merge(cells: list[Text], one_formula: bool) -> Row:
    r"""Join the cells of a row. A mark that parts two statements becomes \qquad."""
    parts: list[Text] = []
    related = False
    for index, cell in enumerate(cells):
        if IS_PADDING(cell.chars):
            continue
        if related and not STARTS_WITH_RELATION.match(cell.chars) and not ENDS_OPEN.search(parts[-1].chars[-40:]):
            new_column = index > 1 and STARTS_WITH_MINUS.match(cell.chars)
            if new_column or not STARTS_WITH_OPERATOR.match(cell.chars):
                parts.append(cell[:1].becomes(r"\qquad "))
        parts.append(cell)
        related |= bool(HAS_RELATION.search(SCRIPT_OR_WORDS.sub("", cell.chars)))
    return Row(_trim(Text.join(parts)), bool(len(cells) > 1 and IS_PADDING(cells[0].chars)), one_formula)


def _trim(text: Text) -> Text:
    """Strip white space, and the backslash of a control space that goes with it."""
    trimmed = text.strip()
    dangling = (len(trimmed) - len(trimmed.chars.rstrip("\\"))) % 2 and text.chars[-1].isspace()
    return trimmed[:-1] if dangling else trimmed
