"""Reading LaTeX source, once its macros are expanded."""

import re
import unicodedata

from checks.documents import tables
from checks.documents.builder import Builder, Open
from checks.documents.delimiters import DELIMITER, scan
from checks.documents.expansion import Expander
from checks.documents.model import Style
from checks.documents.nesting import KINDS
from checks.documents.numbering import MAX_NAME, REFERENCE, THEOREMS, Numbering
from checks.documents.paragraph import Look
from checks.documents.sources import MAX_NESTING, Sources
from checks.documents.text import CODE_BLOCK, CODE_SPAN, DIRECTIVE, EMPTY, Scanner, Text

TOKEN = re.compile(
    rf"(?=[\\$\n{{}}~&`'\x01-\x03-])(?:(?P<math>{DELIMITER})|(?P<reference>{REFERENCE.pattern})"
    r"|(?P<gap>\n[ \t]*+\n\s*+)|\\(?P<command>[a-zA-Z@]+|(?s:.))|---?|``|''|[{}~&\x01-\x03])"
)
PREAMBLE_TOKEN = re.compile(
    r"\\(?P<command>title|(?:sp)?newtheorem|new(?:mdtheoremenv|tcbtheorem)|declaretheorem|numberwithin|setcounter"
    r"|newcolumntype|begin(?=\s*\{document\}))(?![a-zA-Z])|\x01"
)
INTERTEXT = re.compile(r"\\(?:short)?intertext\s*+\{((?>(?:[^{}]|\{(?>(?:[^{}]|\{[^{}]*+\})*)\})*))\}")
LEVELS = {"part": 1, "chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4}
CHARACTERS = {"~": " ", "&": " ", "--": "–", "---": "—", "``": "“", "''": "”"}
# Commands that style their argument, and those that style the rest of their group.
STYLES: dict[str, Style] = {"emph": "em", "textit": "em", "textsl": "em", "textbf": "strong", "texttt": "code"}
SWITCHES: dict[str, Style] = {"em": "em", "it": "em", "itshape": "em", "bf": "strong", "bfseries": "strong"}
ADDRESS = re.compile(CODE_SPAN)
SYMBOLS = (
    {character: character for character in "%&#_${}"}
    | dict.fromkeys([*" ,;:\n", "quad", "qquad", "hfill", "enspace", "footnote"], " ")
    | dict.fromkeys(["dots", "ldots", "textellipsis"], "…")
    | dict(zip(["ss", "o", "O", "l", "L", "ae", "aa", "AA", "i", "S", "qed"], "ßøØłŁæåÅi§◻", strict=True))
    | {"textquotesingle": "'", "textendash": "–", "textemdash": "—", "LaTeX": "LaTeX", "TeX": "TeX", "newline": "\n"}
)
ACCENTS = dict(
    zip("`'^~=u.\"rHvck", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
# How many arguments of a command, or of an environment's \begin, are not prose.
SILENT = dict.fromkeys(
    re.findall(
        r"\w+",
        "author date thanks index vspace hspace includegraphics color textcolor bibliography bibliographystyle bibitem "
        "pagestyle thispagestyle theoremstyle hypersetup geometry pagenumbering minipage thebibliography "
        "multicols includeonly graphicspath hyphenation cline",
    ),
    1,
) | dict.fromkeys(["setlength", "addtolength", "addtocounter", "rule", "multirow", "fontsize"], 2)


class LatexReader:
    def __init__(self, sources: Sources, numbering: Numbering) -> None:
        self._sources, self._expander = sources, Expander(sources)
        self.out = Builder(sources, self._expander.directives, numbering)
        self.numbering = numbering
        # The name and the counter of each theorem-like environment. One without a counter has no number.
        self._theorems = {environment: (name, environment) for environment, name in THEOREMS.items()}
        self._theorems["proof"] = ("Proof", "")
        self._title = EMPTY
        self._in_preamble = False
        self._depth = 0
        self._column_types: dict[str, str] = {}
        # The look outside each open brace, and the look that the next brace begins.
        self._looks: list[Look] = []
        self._next_look: Look | None = None

    def read(self, text: Text) -> Builder:
        text = self._expander.file(text)
        self._in_preamble = bool(re.search(r"\\begin\s*\{document\}", text.chars))
        self._walk(text)
        return self.out

    def _walk(self, text: Text) -> None:
        self._depth += 1
        if text and self._depth > MAX_NESTING:
            raise self._sources.error(text, f"titles are nested past the limit of {MAX_NESTING} levels.")
        cursor = Scanner(text)
        while match := (PREAMBLE_TOKEN if self._in_preamble else TOKEN).search(text.chars, cursor.at):
            start, cursor.at = cursor.at, match.end()
            if match.lastgroup == "math":
                self._math(match, start, cursor)
                continue
            if not self._in_preamble:
                self.out.prose(text[start : match.start()])
            token = text.group(match)
            if match.lastgroup == "command":
                self._command(match["command"], token, cursor)
            elif match.lastgroup == "reference":
                self.out.refer(token, match["style"], match["keys"])
            elif match.lastgroup == "gap":
                self.out.end_block()
            elif match[0] == DIRECTIVE:
                self.out.directives(self._expander.directives.get(token.starts[0], ()))
            elif match[0] in (CODE_BLOCK, CODE_SPAN):
                (self.out.code if match[0] == CODE_BLOCK else self.out.literal)(self._sources.original(token))
            elif match[0] in "{}":
                self._brace(match[0])
            elif match[0] == "&" and (table := self.out.innermost(*tables.TABLES)):
                self._cell(table, token, cursor)
            else:
                self.out.prose(token.becomes(CHARACTERS[match[0]]))
        if not self._in_preamble:
            self.out.prose(text[cursor.at :])
        self._depth -= 1

    def _math(self, match: re.Match[str], prose_start: int, cursor: Scanner) -> None:
        text = cursor.text
        span = scan(text.chars, match.start(), match.end(), prose_start, prices=False)
        assert span, "only a price is not mathematics"
        self.out.prose(text[prose_start : min(match.start(), span.start)])
        body, cursor.at = text[span.start : span.end], span.after
        equations = self.numbering.equations(body) if span.display else []
        if span.display:
            # Words between the rows come first, so that a chain stays one formula.
            for words in INTERTEXT.finditer(body.chars):
                self._walk(body.group(words, 1))
            body = body.sub(INTERTEXT)
        self.out.math(body, span.display, span.fault, equations)

    def _brace(self, brace: str) -> None:
        if brace == "{":
            self._looks.append(self.out.look)
            self.out.look, self._next_look = self._next_look or self.out.look, None
        elif self._looks:
            self.out.look = self._looks.pop()

    def _style(self, name: str, cursor: Scanner) -> None:
        outer = self.out.look
        if name == "href":
            address = cursor.take(ADDRESS)
            self.out.point(self._sources.original(address).chars if address else "")
        elif name == "hyperref":
            self.out.point("#" + (cursor.option() or EMPTY).chars)
        else:
            self.out.stress((STYLES | SWITCHES)[name], True)
        if name not in SWITCHES or not self._looks:
            braced = cursor.text.chars.startswith("{", cursor.at)
            self._next_look, self.out.look = self.out.look if braced else None, outer

    def _cell(self, table: Open, token: Text, cursor: Scanner, new_row: bool = False) -> None:
        self.out.cell(table, token, new_row)
        cursor.take(tables.RULES)
        spans = cursor.text.chars.startswith(r"\multicolumn", cursor.at)
        if table.style[table.column - 1 : table.column] == "m" and not spans:
            self.out.math(tables.cell(cursor), display=False)

    def _item(self, token: Text, cursor: Scanner) -> None:
        self.out.end_block()
        own = cursor.option()
        if within := next((each for each in reversed(self.out.opened) if each.style in ("list", "numbers")), None):
            self.out.close_inside(within)
            within.row += 1
            numbered = within.style == "numbers" and own is None
            self.out.open("", token, "item", f"{within.row}." if numbered else "")
            if numbered:
                self.numbering.current = "Item", str(within.row)
        self._walk(own or EMPTY)

    def _command(self, name: str, token: Text, cursor: Scanner) -> None:
        if name in SYMBOLS:
            self.out.prose(token.becomes(SYMBOLS[name]))
        elif name in ACCENTS:
            letter = cursor.word().removeprefix("\\")
            self.out.prose(token.becomes(unicodedata.normalize("NFC", letter[:1] + ACCENTS[name] + letter[1:])))
        elif name == "begin":
            self._begin(cursor.word(), token, cursor)
        elif name == "end":
            self._end(cursor.word(), token)
        elif name in LEVELS:
            self._section(name, token, cursor)
        elif name in STYLES or name in SWITCHES or name in ("href", "hyperref"):
            self._style(name, cursor)
        elif name == "item":
            self._item(token, cursor)
        elif name in ("par", "paragraph", "subparagraph", "caption"):
            self.out.end_block()
            cursor.star()
            if name.endswith("paragraph"):
                self._style("textbf", cursor)
        elif name in ("\\", "tabularnewline"):
            cursor.star()
            cursor.option()
            if table := self.out.innermost(*tables.TABLES):
                self._cell(table, token, cursor, new_row=True)
            else:
                self.out.prose(token.becomes("\n"))
        elif name == "ensuremath":
            self.out.math(cursor.argument() or EMPTY, display=False)
        elif name.startswith("cite") or name.endswith("cite"):
            _skip_options(cursor)
            self.out.prose(token.becomes(f"[{cursor.word()}]"))
        elif name == "maketitle":
            self.out.start_heading(1)
            title, self._title = self._title, EMPTY
            self._walk(title)
            self.out.end_block()
        else:
            self._setting(name, cursor)

    def _setting(self, name: str, cursor: Scanner) -> None:
        """A command that prints nothing. Of one that we do not know, the arguments are read as prose."""
        numbering = self.numbering
        if name == "label":
            label = cursor.word()
            numbering.labels[label] = numbering.current
            self.out.label(label)
        elif name == "newcolumntype":
            letter, _ = cursor.word(), cursor.option()
            self._column_types[letter] = tables.math_columns(cursor.argument() or EMPTY, self._column_types)
        elif name == "multicolumn":
            width, _ = cursor.word(), cursor.word()
            if (table := self.out.innermost(*tables.TABLES)) and re.fullmatch("[1-9][0-9]?", width):
                table.column += int(width) - 1
        elif name == "title":
            cursor.option()
            self._title = cursor.argument() or EMPTY
        elif name == "documentclass":
            self._in_preamble = True
        elif name == "newtcbtheorem":
            _skip_options(cursor)
            environment, title = cursor.word(), cursor.word()
            self._declare(environment, title, False, "", "")
        elif name in ("newtheorem", "spnewtheorem", "newmdtheoremenv"):
            if name == "newmdtheoremenv":
                cursor.option()
            starred, environment, shared, title = cursor.star(), cursor.word(), cursor.option(), cursor.word()
            self._declare(environment, title, starred, (shared or EMPTY).chars, (cursor.option() or EMPTY).chars)
        elif name == "declaretheorem":
            options, environment = cursor.option(), cursor.word()
            keys = dict(re.findall(r"\b(\w+) *= *\{?([\w ]+)", (options or cursor.option() or EMPTY).chars))
            shared_name, parent = keys.get("sibling", keys.get("numberlike", "")), keys.get("numberwithin", "")
            title = keys.get("name", environment.capitalize())
            self._declare(environment, title, keys.get("numbered") == "no", shared_name, parent)
        elif name == "numberwithin":
            counter = cursor.word()
            numbering.within[counter] = cursor.word()
        elif name == "setcounter":
            counter, value = cursor.word(), cursor.word()
            if re.fullmatch("-?[0-9]{1,6}", value):
                numbering.set(counter, int(value))
        elif name == "appendix":
            numbering.lettered = "chapter" if "section" in numbering.within else "section"
            numbering.set(numbering.lettered, 0)
        elif name in SILENT:
            _skip_arguments(name, cursor)

    def _declare(self, environment: str, title: str, unnumbered: bool, shared: str, parent: str) -> None:
        counter = self._theorems.get(shared, ("", shared))[1] or environment
        self._theorems[environment] = (
            re.sub(r"\\[a-zA-Z]+\s*|[{}]", "", title)[:MAX_NAME],
            "" if unnumbered else counter,
        )
        if parent:
            self.numbering.within[counter] = parent

    def _section(self, name: str, token: Text, cursor: Scanner) -> None:
        starred = cursor.star()
        cursor.option()
        self.out.start_heading(LEVELS[name])
        if name == "chapter":
            self.numbering.within["section"] = "chapter"
        if not starred:
            self.out.prose(
                token.becomes(self.numbering.step(name, "Chapter" if name == "chapter" else "Section") + ". ")
            )
        self._walk(cursor.argument() or EMPTY)
        self.out.end_block()

    def _begin(self, environment: str, token: Text, cursor: Scanner) -> None:
        self._in_preamble = False
        self.out.end_block()
        if environment.rstrip("*") == "restatable":
            _, inner, _ = cursor.option(), cursor.word(), cursor.word()
            self.out.open(environment, token)
            if inner in self._theorems:
                self._theorem(inner, token, cursor)
        elif environment.rstrip("*") in self._theorems or environment in self._theorems:
            self._theorem(environment, token, cursor)
        elif environment in tables.TABLES:
            for _ in range(tables.TABLES[environment]):
                cursor.argument()
            cursor.option()
            table = self.out.open(environment, token)
            table.style = tables.math_columns(cursor.argument() or EMPTY, self._column_types)
            self._cell(table, token, cursor)
        elif environment != "document":
            # Any environment may turn out to hold items.
            self.out.open(environment, token).style = "numbers" if "enum" in environment else "list"
            _skip_arguments(environment, cursor)

    def _theorem(self, environment: str, token: Text, cursor: Scanner) -> None:
        name, counter = self._theorems.get(environment) or (self._theorems[environment.rstrip("*")][0], "")
        title = f"{name} {self.numbering.step(counter, name)}" if counter else name
        known = [*name.lower().split()[::-1], THEOREMS.get(environment.rstrip("*"), "").lower()]
        self.out.open(environment, token, next((KINDS[word] for word in known if word in KINDS), "remark"), title)
        note, outer = cursor.option(), self.out.look
        self.out.stress("em" if environment == "proof" else "strong", True)
        if note and environment == "proof":
            self._walk(note[: len(note.chars.rstrip(". "))])
        else:
            self.out.prose(token.becomes(title))
            if note:
                self.out.prose(token.becomes(" ("))
                self._walk(note)
                self.out.prose(token.becomes(")"))
        self.out.end_head(token.becomes(". "))
        self.out.look = outer

    def _end(self, environment: str, token: Text) -> None:
        if environment == "proof":
            self.out.end_proof(token)
        self.out.end_block()
        self.out.close(environment)


def _skip_options(cursor: Scanner) -> None:
    cursor.star()
    while cursor.option() is not None:
        pass


def _skip_arguments(name: str, cursor: Scanner) -> None:
    _skip_options(cursor)
    for _ in range(SILENT.get(name, 0)):
        cursor.argument()
