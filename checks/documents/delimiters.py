"""Finding where mathematics starts and stops, in every format."""

import re
from typing import NamedTuple

from checks.documents.text import LINE_END, group_pattern

OUTER = "equation|align|alignat|flalign|gather|multline|eqnarray|IEEEeqnarray|displaymath|dmath|math"
INNER = "aligned|alignedat|gathered|split|multlined"
# Stray closing delimiters are among the tokens, so that a formula without its opening one is reported.
DELIMITER = rf"\$\$?|\\[()\[\]]|\\(?:begin|end)[ \t]*\{{(?:{OUTER}|{INNER})\*?\}}"
CLOSERS = {"$": "$", "$$": "$$", "$`": "`$", r"\(": r"\)", r"\[": r"\]", r"\\(": r"\\)", r"\\[": r"\\]"}

# Words inside a formula may hold formulas of their own.
WORDS = rf"\\(?:text[a-z]{{0,6}}|[mh]box|(?:short)?intertext|tag\*?)[ \t]*{group_pattern(6)}"
TOKEN = re.compile(
    rf"{WORDS}|\\(?:begin|end)[ \t]*\{{[a-zA-Z*]+\}}|\\\\[)\]]?|\\[^\n]|\$\$?|`(?=\$)"
    r"|(?P<blank>\n[ \t>]*+\n[\s>]*+)|(?P<tag></(?:p|div|span|li|td|h[1-6])>)"
)
OUTER_BEGIN = re.compile(rf"\\begin\{{(?:{OUTER})\*?\}}")
OPENS_ROWS = re.compile(r"\s*+\\(?:begin|label)\b")
PROSE_LINE = re.compile(r"#|[*_]*+[A-Za-z]{3,}[\s.,:*]|\\(?:sub)*section")
WORD = re.compile(r"(?<!\S)\(?(?:[A-Za-z][a-z]{2,}|an|as|at|be|by|if|in|is|it|of|on|or|so|to|we)[.,;:]?(?!\S)")
SYMBOL = re.compile(r"\\[a-zA-Z|{]|[\^=<>≤≥]|\b[a-zA-Z]_")
PRICE = re.compile(r"[0-9][0-9.,]*+(?: +[A-Za-z]{2}|[^$]*+\$[0-9])")
SENTENCE = re.compile(rf"{WORD.pattern}\s++{WORD.pattern}")
GOES_ON = re.compile(r"[A-Za-z]{2,} [A-Za-z]{2}")
INNER_DOLLAR = re.compile(r"(?<!\\)\$")


class Delimited(NamedTuple):
    """A formula is `chars[start:end]`, and the text goes on at `after`."""

    start: int
    end: int
    after: int
    display: bool
    fault: str = ""


def scan(chars: str, start: int, end: int, prose_start: int, prices: bool) -> Delimited | None:
    """The formula that the delimiter `chars[start:end]` opens, or None if it is an ordinary character.

    With `prices`, a single dollar may be money. Prose has been read from `prose_start` up to the delimiter.
    """
    opener = re.sub(r"[ \t]", "", chars[start:end])
    if opener[-1] in ")]" or opener.startswith(r"\end"):
        return _never_opened(chars, start, end, prose_start)
    environment = opener not in CLOSERS
    closer = CLOSERS.get(opener) or opener.replace("begin", "end", 1)
    display = opener not in ("$", "$`", r"\(", r"\\(", r"\begin{math}")
    stop, after = _closing(chars, end, opener, closer, display)
    if opener == "$" and not _dollars_pair(chars, end, stop, after, prices):
        body = chars[end:stop]
        lead = WORD.split(body, 1)[0]
        if prices and not INNER_DOLLAR.search(body) and (chars[start - 1 : start].isalnum() or not SYMBOL.search(lead)):
            return _never_opened(chars, start, end, prose_start)
        after = None
    if opener == "$$" and SENTENCE.search(re.sub(rf"{WORDS}|%.*|<!--[^<]*+", "", chars[end:stop])):
        # Prose lies between them, so the second pair of dollars opens the next formula.
        after = None
    if after is None:
        fault = f"{opener} is never closed. Add {closer} at the end of the formula."
        return Delimited(end if chars[end:stop].strip() else start, stop, stop, display, fault)
    return Delimited(start, after, after, display) if environment else Delimited(end, stop, after, display)


def _closing(chars: str, at: int, opener: str, closer: str, display: bool) -> tuple[int, int | None]:
    """The span of the closing delimiter, or where the formula has to stop and None."""
    may_have_gaps = display and (opener != "$$" or LINE_END.match(chars, at) or OPENS_ROWS.match(chars, at))
    depth = 0
    for match in TOKEN.finditer(chars, at):
        token = match[0].replace(" ", "")
        if match["blank"]:
            if not may_have_gaps or PROSE_LINE.match(chars, match.end()):
                return match.start(), None
        elif "$" in closer and chars.startswith(closer, match.start()):
            return match.start(), match.start() + len(closer)
        elif token == closer and depth == 0:
            return match.span()
        elif token == closer:
            depth -= 1
        elif token == opener and opener.startswith(r"\begin") and not OUTER_BEGIN.match(opener):
            depth += 1
        elif (
            match["tag"]
            or token in ("$", "$$", r"\(", r"\[", r"\end{document}")
            or (OUTER_BEGIN.match(token) and (OUTER_BEGIN.match(opener) or not display))
        ):
            return match.start(), None
    return len(chars), None


def _dollars_pair(chars: str, start: int, stop: int, after: int | None, prices: bool) -> bool:
    """Whether the second dollar closes the first, rather than opening a formula or a price of its own."""
    if after is None:
        return False
    body, following = chars[start:stop], chars[after : after + 1]
    wordy, symbolic = WORD.search(re.sub(WORDS, "", body)), SYMBOL.search(body)
    opens_another = body[-1:].isspace() and (following.isalnum() or following == "\\")
    if not prices:
        return not (wordy and opens_another)
    if opens_another and not body[0].isspace():
        # The space is only on the wrong side of the dollar, if a sentence goes on.
        return bool(symbolic and not wordy and GOES_ON.match(chars, after))
    if body != body.strip():
        return not wordy and bool(symbolic or re.search("[a-zA-Z]", body))
    return bool(symbolic) or not (wordy or body.endswith("(") or PRICE.match(f"{body}${following}"))


def _never_opened(chars: str, start: int, end: int, prose_start: int) -> Delimited | None:
    """A closing delimiter straight after something that looks like mathematics."""
    word = chars[max(prose_start, start - 200) : start].rpartition(" ")[2].rpartition("\n")[2]
    closer = chars[start:end]
    if closer == "$" and not SYMBOL.search(word):
        return None
    return Delimited(start - len(word), start if word else end, end, False, f"{closer} closes no formula. Open it.")
