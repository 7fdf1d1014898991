"""Reading Markdown, Quarto and plain text.

Formulas are found in the same pass as the markup, from left to right. A line inside a formula that starts with
`-`, `+`, `>` or `#` is therefore mathematics, not a list, a quotation or a heading.
"""

import re
from collections import Counter

from checks.documents.html import TOKENS, HtmlReader
from checks.documents.numbering import THEOREMS
from checks.documents.sources import Sources
from checks.documents.text import Text

LINE = re.compile(
    r"(?P<quotes>(?:[ \t]*+>[ ]?)*+)(?P<indent>[ \t]*+)"
    r"(?:(?P<rule>(?:[-*_][ \t]*+){3,}+$|=+[ \t]*+$)|(?P<item>(?:[-+*]|[0-9]{1,9}[.)])[ \t]++(?:>[ ]?)*+))?"
    r"(?:(?P<fence>`{3,}+(?=[^`\n]*+$)|~{3,}+)(?P<language>.*)|(?P<hashes>#{1,6})(?:[ \t]++|$)"
    r"|(?P<div>:{3,}+.*)(?:\n#+ (?P<title>.*))?|(?P<remark>%+[ \t]*+lemmacheck:.*)"
    r"|\[[^\]^\n]++\]:[ \t]++\S++(?:[ \t]++[(\"'](?P<note>.*)[)\"'])?[ \t]*+$)?(?P<blank>$)?",
    re.M,
)
INDENTED_CODE = re.compile(r"(?:(?: {4}|\t).*+\n?|[ \t]*+\n)*+")
THEOREM_DIV = re.compile(r"#([a-z]{3})-|\.(proof|remark|solution)\b|^:+ *\{?\.?([a-z]+)")
LINK_TARGET = r"""(?:\((?:[^()\s]|\([^()\s]*+\)){0,2000}+(?:\s"[^"\n]{0,300}+")?\)|\[[\w -]{0,100}+\])"""
LINK = rf"!?\[(?=[^\[\]]{{0,300}}+\]{LINK_TARGET})|\]{LINK_TARGET}"
EMPHASIS = r"(?<![\w*])\*++(?=\S)|(?<=[^\s*])\*++(?!\w)|(?<!\w)_++(?=\S)|(?<=[^\s_])_++(?!\w)|~~"
ATTRIBUTES = r"\{[#.:][^{}\n$\\]*+\}|\{\{<(?! *+include )[^<>]*+>\}\}"
TEXT_TOKENS = TOKENS | {
    "math": rf"\$`|\\\\[(\[]|{TOKENS['math']}",
    "escape": r"\\[!-/:-@\[-`{-~]",
    "skip": "|".join([TOKENS["skip"], EMPHASIS, LINK, ATTRIBUTES, r"(?<= )#++[ \t]*+$"]),
    "line": r"\n",
    "dash": r"(?<=[^\s|:-])---?(?=[^\s|:>-])",
    "address": r"https?://[^\s<>\]]++",
    "include": r"\{\{< *+include ++(?P<file>[^\s<>]++) *+>\}\}",
}
CODE = r"(?<!`)(?P<ticks>`++)(?P<literal>(?:[^\n]|\n(?![ \t]*+\n)){1,1000}?)(?<!`)(?P=ticks)(?!`)"


class MarkdownReader(HtmlReader):
    def __init__(self, sources: Sources, plain: bool) -> None:
        """In `plain` text, indentation and backticks do not make code, and a number that starts a line stays."""
        super().__init__(sources, TEXT_TOKENS if plain else TEXT_TOKENS | {"code": CODE})
        self._plain = plain
        self._quotes = 0
        self._after_blank, self._in_heading, self._in_container = True, False, False
        self._theorems: Counter[str] = Counter()

    def _line(self, match: re.Match[str]) -> None:
        if self._in_heading:
            self.out.end_block()
        self.out.prose(self.text.group(match))
        self._line_start()

    def _line_start(self) -> None:
        line = LINE.match(self.text.chars, self.at)
        assert line, "every part of LINE is optional"
        after_blank, self._after_blank, self._in_heading = self._after_blank, line["blank"] is not None, False
        indented = len(line["indent"].expandtabs(4)) >= 4
        if after_blank and indented and not (self._plain or self._in_container or line["quotes"] or self._after_blank):
            code = INDENTED_CODE.match(self.text.chars, self.at)
            if code and code[0]:
                self.out.code(self.text.group(code))
                self.at, self._after_blank = code.end() - code[0].endswith("\n"), True
                return
        self.at = line.end()
        quotes = line["quotes"].count(">") + (line["item"] or "").count(">")
        if quotes > self._quotes:
            self.out.end_block()
        # A quoted paragraph may go on without its marks.
        self._quotes = quotes if after_blank or self._after_blank else max(quotes, self._quotes)
        # A wrapped sentence may start a line with "2019.", but a list that interrupts a paragraph starts at 1.
        wrapped = not (after_blank or self._in_container) and bool(re.match("[02-9]|1[0-9]", line["item"] or ""))
        if (line["item"] and not wrapped) or self.text.chars.startswith(("<", "!!!", "???", ": ", "[^"), self.at):
            self._in_container = True
        elif after_blank and not line["indent"] and not self._after_blank:
            self._in_container = False
        self._block(line, after_blank, wrapped)

    def _block(self, line: re.Match[str], after_blank: bool, wrapped: bool) -> None:
        if line["item"]:
            if self._plain or wrapped:
                self.out.prose(self.text.group(line, "item"))
            else:
                self.out.end_block()
        if line["rule"] and not after_blank and line["rule"][0] in "=-":
            self.out.underline(1 if line["rule"][0] == "=" else 2)
        elif line["fence"]:
            self._fence(line)
        elif line["hashes"]:
            self.out.start_heading(len(line["hashes"]))
            self._in_heading = self._after_blank = True
        elif line["div"]:
            self._div(line)
        elif line["remark"] or line["note"]:
            self._directives(self.text.group(line, "remark" if line["remark"] else "note"))
        elif self._after_blank:
            self.out.end_block()

    def _fence(self, line: re.Match[str]) -> None:
        fence = line["fence"]
        content = self._until(rf"^[ \t>]*+{fence}{fence[0]}*+[ \t]*+$", line, f"a line with {fence}")
        if line["language"].strip() in ("math", "{math}"):
            self._formula(content, display=True)
        else:
            self.out.code(self._unwrap(content))

    def _div(self, line: re.Match[str]) -> None:
        self.out.end_block(always=not line["div"].strip(": "))
        kind = THEOREM_DIV.search(line["div"])
        name = THEOREMS.get(kind[kind.lastindex or 0], "") if kind else ""
        source = self.text.group(line, "div")
        if name:
            self._theorems[name] += 1
            self.out.prose(source.becomes(name if name == "Proof" else f"{name} {self._theorems[name]}"))
        if line["title"]:
            self.out.prose(source.becomes(" (" if name else ""))
            self._read_span(self.text.group(line, "title"))
            self.out.prose(source.becomes(")" if name else ""))
        if name or line["title"]:
            self.out.end_head(source.becomes(". "))

    def _code(self, match: re.Match[str]) -> None:
        self.out.prose(self._unwrap(self.text.group(match, "literal")))

    def _dash(self, match: re.Match[str]) -> None:
        self.out.prose(self.text.group(match).becomes("–" if match[0] == "--" else "—"))

    def _address(self, match: re.Match[str]) -> None:
        self.out.prose(self.text.group(match))

    def _include(self, match: re.Match[str]) -> None:
        command, name = self.text.group(match), match["file"].strip("\"'")
        with self.sources.including(self.sources.find(name, "", command), name, command) as text:
            self.read(text)

    def _unwrap(self, text: Text) -> Text:
        marks = re.compile(rf"(?<=\n)(?:[ \t]*+>){{1,{self._quotes or 1}}}")
        return text.sub(marks) if self._quotes else text
