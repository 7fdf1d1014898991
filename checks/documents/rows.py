"""From the rows and columns of a display to the formulas that it states."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import NamedTuple

from checks.documents.delimiters import INNER, OUTER, WORDS
from checks.documents.numbering import REFERENCE, TAG_NAME
from checks.documents.text import DIRECTIVE, Text, group_pattern

GROUP = group_pattern(6)
DECORATION = re.compile(
    rf"\\tag\*?\s*+(?P<tag>{GROUP})|\\(?:label|color|textcolor|[hv]?phantom|vspace\*?)\s*+{GROUP}|{DIRECTIVE}"
    r"|\\(?:nonumber|notag|qedhere|allowbreak|displaybreak(?:\[\d\])?|xspace|ensuremath|protect|relax)(?![a-zA-Z])"
    r"|\\MoveEqLeft(?:\[\d\])?|(?P<kept>\\\\)"
)
BOLD = re.compile(r"\\(?:mbox|text)\s*+\{\s*+\\boldmath\s*+(\{\s*+)?\$(?P<bold>[^$]++)\$\s*+(?(1)\}\s*+)\}")
LOWERED_FRACTION = re.compile(rf"(?<=_)\\[dt]?frac\s*+{GROUP}\s*+{GROUP}")
TOKEN = re.compile(
    r"\\(?P<side>begin|end)\s*+\{(?P<name>[a-zA-Z]+)\*?\}"
    r"|(?P<row>\\\\\*?(?:\[\s*-?[\d.]+\s*(?:[a-z]{2}|\\[a-z]+)\s*\])?|\\cr\b)"
    r"|(?P<wrapper>\\(?:lefteqn|shoveleft|shoveright)\s*+\{)|(?P<system>\\left\s*+(?:\\\{|\\lbrace|\.)\s*+(?=\\begin))"
    r"|(?P<column>&(?>(?:\s*+&)*))|\\.|[{}]"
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
PADDING = rf"(?>(?:\s|~|\{{\}}|\\[,;:! ]|\\q?quad|\\hspace\*?{GROUP}|\\left\.)*)"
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
BESIDE = re.compile(
    r"(?:\\q?quad\s*+){1,4}(?P<words>(?:\\left)?[(\[]?\s*+(?:\\(?:text[a-z]*|mbox)\s*+\{|\\because\b)(?s:.{0,400}))\Z"
)
TEXT = re.compile(rf"\\(?:text[a-z]*|mbox)\s*+({GROUP})")
EXPLAINS = re.compile(r"[(\[]?\s*+(?:(?:by|since|using|from|because|see)\b|\$\\because)", re.I)
RESTRICTS = re.compile(
    r"\b(?:for|if|when(?:ever)?|where|provided|assuming|unless|under|otherwise|only|w\.p|a\.[se]|probability)\b"
    r"|\\forall|\bas \$[^$]*\\(?:to|rightarrow)"
)
OVER_SIGN = re.compile(
    rf"\\(?:overset|stackrel|underset)\s*+(?P<words>{GROUP})\s*+(?P<brace>\{{\s*+)?"
    r"(?P<sign>[=<>]|\\(?:[lg]eq?(?:slant)?|implies|iff|(?:Long)?(?:[rR]ight|[lL]eftright)arrow)(?![a-zA-Z]))"
    r"(?(brace)\s*+\})"
)
# Over a sign, these are reasons. "d", "def" and "a.s." change what the sign says.
NAMES_A_STEP = re.compile(r"\((?:[0-9.]++|[a-ce-z]|[ivx]++|\*++)\)|by .*|(?!Def|Law|Dist|Set)[A-Z][a-z]{2,}[\w .'’–-]*")
FONTS = re.compile(r"\\(?:text[a-z]*|mathrm|mbox|rm|tiny|small|scriptsize|mathclap)\b|[{}]")
SPLIT_BRACKET = re.compile(r"\\right\.(?>(?:\s|\\q?quad|\\[,;!]|\{\})*)\\left\.")


class SourceRow(NamedTuple):
    text: Text
    # Whether it begins right of an alignment mark, and whether its environment holds one formula only.
    indented: bool
    one_formula: bool


class RowGroup(NamedTuple):
    """The rows of one formula, and the reasons beside them, each with the offset in the sources that it refers to."""

    rows: list[Text]
    reasons: list[tuple[int, str]]

    @property
    def text(self) -> Text:
        parts = self.rows[:1]
        for row in self.rows[1:]:
            parts += [parts[-1][-1:].becomes(r" \quad " if STARTS_WITH_CONDITION.match(row.chars) else " "), row]
        return _trim(Text.join(parts).sub(SPLIT_BRACKET)) if parts[1:] else parts[0]

    def row_starts(self, text: Text) -> tuple[int, ...]:
        """Where the rows begin in `text`, which was made from them."""
        reached = list(accumulate(text.starts, max)) if self.rows[1:] else []
        starts = {bisect_left(reached, row.starts[0]) for row in self.rows[1:]}
        return tuple(sorted({0, *starts} - {len(text)}))

    def reason_offsets(self, text: Text) -> list[tuple[int, str]]:
        reached = list(accumulate(text.starts, max)) if self.reasons else []
        return [(max(bisect_right(reached, start) - 1, 0), words) for start, words in sorted(self.reasons)]


def formulas(body: Text) -> list[RowGroup]:
    """The formulas in the body of a display or of inline mathematics, without labels, reasons and alignment marks."""
    reasons: list[tuple[int, str]] = []
    body = _undecorated(body, reasons)
    if not HAS_LAYOUT.search(body.chars):
        return [RowGroup([_explained(_trim(body), reasons, step=False)], reasons)] if body.chars.strip() else []
    chains: list[RowGroup] = []
    related, brackets = False, 0
    for row in _rows(body):
        text = _explained(row.text, [], step=True)
        bare = SCRIPT_OR_WORDS.sub("", text.chars)
        relates = bool(HAS_RELATION.search(bare))
        previous = _explained(chains[-1].rows[-1], [], step=True).chars if chains else ""
        if not (chains and (brackets > 0 or _continues(previous, related, row, relates))):
            chains.append(RowGroup([], []))
            related, brackets = False, 0
        chains[-1].rows.append(row.text)
        related |= relates
        brackets += sum(map(bare.count, "([{")) - sum(map(bare.count, ")]}"))
    starts = [chain.rows[0].starts[0] for chain in chains]
    for reason in reasons if chains else ():
        chains[max(bisect_right(starts, reason[0]) - 1, 0)].reasons.append(reason)
    for chain in chains:
        chain.rows[:] = [_explained(row, chain.reasons, step=len(chain.rows) > 1) for row in chain.rows]
    return chains


def _undecorated(body: Text, reasons: list[tuple[int, str]]) -> Text:
    def decoration(match: re.Match[str]) -> Text | str:
        if match["tag"] and not TAG_NAME.fullmatch(words := match["tag"][1:-1].strip()):
            reasons.append((body.starts[match.start()], words))
        return body.group(match) if match["kept"] else ""

    def sign(match: re.Match[str]) -> Text:
        words = match["words"][1:-1]
        if not REFERENCE.search(words) and not NAMES_A_STEP.fullmatch(words := FONTS.sub("", words).strip()):
            return bare.group(match)
        reasons.append((bare.starts[match.start("sign")], words))
        return bare.group(match, "sign")

    def bold(match: re.Match[str]) -> Text:
        whole = plain.group(match)
        return Text.join([whole[:1].becomes(r"\boldsymbol{"), plain.group(match, "bold"), whole[-1:]])

    def braced(match: re.Match[str]) -> Text:
        whole = bolded.group(match)
        return Text.join([whole[:1].becomes("{"), whole, whole[-1:]])

    plain = body.sub(DECORATION, decoration)
    bolded = plain.sub(BOLD, bold)
    bare = bolded.sub(LOWERED_FRACTION, braced)
    return bare.sub(OVER_SIGN, sign)


def _explained(row: Text, reasons: list[tuple[int, str]], step: bool) -> Text:
    """The row without a reason at its end. Beside a `step` of a chain, a relation in brackets is one too."""
    match = BESIDE.search(row.chars, max(len(row) - 500, 1))
    if not match or not (kept := _trim(row[: match.start()])):
        return row
    # Text and mathematics change places, so that the reason reads as prose does.
    parts = TEXT.split(re.sub(r"\\(?:left|right)(?=[()\[\]])", "", match["words"]).rstrip(" .,;\\"))
    words = "".join(part[1:-1] if k % 2 else _as_prose(part) for k, part in enumerate(parts)).strip()
    bracketed = words[:1] + words.rstrip(".")[-1:] in ("()", "[]")
    plain = step or not HAS_RELATION.search(words)
    if RESTRICTS.search(words) or not (EXPLAINS.match(words) or (bracketed and plain)):
        return row
    reasons.append((kept.starts[-1], words.rstrip(".")[1:-1].strip() if bracketed else words))
    return kept


def _as_prose(latex: str) -> str:
    inner = latex.strip().lstrip("([")
    inner = inner[:-1] if inner.count(")") + inner.count("]") > inner.count("(") + inner.count("[") else inner
    return latex.replace(inner, f"${inner}$", 1) if inner.strip() and not REFERENCE.fullmatch(inner) else latex


def _continues(previous: str, related: bool, row: SourceRow, relates: bool) -> bool:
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


def _rows(body: Text) -> list[SourceRow]:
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


def _merge(cells: list[Text], one_formula: bool) -> SourceRow:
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
    return SourceRow(_trim(Text.join(parts)), bool(len(cells) > 1 and IS_PADDING(cells[0].chars)), one_formula)


def _trim(text: Text) -> Text:
    """Strip white space, and the backslash of a control space that goes with it."""
    trimmed = text.strip()
    dangling = (len(trimmed) - len(trimmed.chars.rstrip("\\"))) % 2 and text.chars[-1].isspace()
    return trimmed[:-1] if dangling else trimmed
