"""Reading LaTeX source, once its macros are expanded."""

import re
import unicodedata

from checks.documents.builder import Builder
from checks.documents.delimiters import DELIMITER, scan
from checks.documents.expansion import Expander
from checks.documents.model import Directive
from checks.documents.numbering import MAX_NAME, THEOREMS, Numbering
from checks.documents.sources import MAX_NESTING, Sources
from checks.documents.text import CODE_BLOCK, CODE_SPAN, DIRECTIVE, EMPTY, Cursor, Text

REFERENCE = r"\\(?P<style>(?:eq|auto|[cCv]|page|name)?ref)\*?\s*+\{(?P<keys>[^{}]*+)\}"
TOKEN = re.compile(
    rf"(?=[\\$\n{{}}~&`'\x01-\x03-])(?:(?P<math>{DELIMITER})|(?P<reference>{REFERENCE})|(?P<gap>\n[ \t]*+\n\s*+)"
    r"|\\(?P<command>[a-zA-Z@]+|(?s:.))|---?|``|''|[{}~&\x01-\x03])"
)
PREAMBLE_TOKEN = re.compile(
    r"\\(?P<command>title|newtheorem|declaretheorem|numberwithin|setcounter|begin(?=\s*\{document\}))(?![a-zA-Z])|\x01"
)
INTERTEXT = re.compile(r"\\(?:short)?intertext\s*+\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}")
LEVELS = {"part": 1, "chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4}
CHARACTERS = {"~": " ", "&": " ", "--": "–", "---": "—", "``": "“", "''": "”", "{": "", "}": ""}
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
        "pagestyle thispagestyle theoremstyle hypersetup geometry pagenumbering tabular minipage thebibliography "
        "multicols includeonly graphicspath hyphenation",
    ),
    1,
) | dict.fromkeys(["setlength", "addtolength", "addtocounter", "rule", "multicolumn", "tabularx", "fontsize"], 2)


def read_latex(text: Text, sources: Sources) -> Builder:
    expander = Expander(sources)
    text = expander.file(text)
    reader = LatexReader(sources, expander.directives, {}).read(text)
    if reader.referred_ahead:
        # As in LaTeX, a reference to what comes later takes a second pass.
        reader = LatexReader(sources, expander.directives, reader.numbering.labels).read(text)
    return reader.out


class LatexReader:
    def __init__(
        self, sources: Sources, directives: dict[int, list[Directive]], labels: dict[str, tuple[str, str]]
    ) -> None:
        self.out = Builder(sources, directives)
        self.numbering = Numbering()
        self.numbering.labels = labels
        self.referred_ahead = False
        self._sources, self._directives = sources, directives
        # The name and the counter of each theorem-like environment. One without a counter has no number.
        self._theorems = {environment: (name, environment) for environment, name in THEOREMS.items()}
        self._theorems["proof"] = ("Proof", "")
        self._title = EMPTY
        self._in_preamble = False
        self._depth = 0

    def read(self, text: Text) -> "LatexReader":
        self._in_preamble = bool(re.search(r"\\begin\s*\{document\}", text.chars))
        self._walk(text)
        return self

    def _walk(self, text: Text) -> None:
        self._depth += 1
        if text and self._depth > MAX_NESTING:
            raise self._sources.error(text, f"titles are nested past the limit of {MAX_NESTING} levels.")
        cursor = Cursor(text)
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
                self.out.prose(token.becomes(self._reference(match)))
            elif match.lastgroup == "gap":
                self.out.end_block()
            elif match[0] == DIRECTIVE:
                self.out.directives(self._directives.get(token.starts[0], ()))
            elif match[0] in (CODE_BLOCK, CODE_SPAN):
                (self.out.code if match[0] == CODE_BLOCK else self.out.prose)(self._sources.original(token))
            else:
                self.out.prose(token.becomes(CHARACTERS[match[0]]))
        if not self._in_preamble:
            self.out.prose(text[cursor.at :])
        self._depth -= 1

    def _math(self, match: re.Match[str], prose_start: int, cursor: Cursor) -> None:
        text = cursor.text
        span = scan(text.chars, match.start(), match.end(), prose_start, prices=False)
        assert span, "only a price is not mathematics"
        self.out.prose(text[prose_start : min(match.start(), span.start)])
        body, cursor.at = text[span.start : span.end], span.after
        if span.display:
            self.numbering.equations(body.chars)
            # Words between the rows come first, so that a chain stays one formula.
            for words in INTERTEXT.finditer(body.chars):
                self._walk(body.group(words, 1))
            body = body.sub(INTERTEXT)
        self.out.math(body.sub(re.compile(REFERENCE), self._reference), span.display, span.fault)

    def _reference(self, match: re.Match[str]) -> str:
        names = []
        for key in map(str.strip, match["keys"].split(",")):
            self.referred_ahead |= key not in self.numbering.labels
            kind, number = self.numbering.labels.get(key, ("", "??"))
            named = match["style"] in ("cref", "Cref", "autoref")
            number = f"({number})" if match["style"] == "eqref" or (named and kind == "Equation") else number
            names.append(f"{kind} {number}".lstrip() if named else number)
        return " and ".join(names)

    def _command(self, name: str, token: Text, cursor: Cursor) -> None:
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
        elif name in ("item", "par", "paragraph", "subparagraph", "caption"):
            self.out.end_block()
            cursor.star()
            self._walk((cursor.option() if name == "item" else None) or EMPTY)
        elif name == "\\":
            cursor.star()
            cursor.option()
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

    def _setting(self, name: str, cursor: Cursor) -> None:
        """A command that prints nothing. Of one that we do not know, the arguments are read as prose."""
        numbering = self.numbering
        if name == "label":
            numbering.labels[cursor.word()] = numbering.current
        elif name == "title":
            cursor.option()
            self._title = cursor.argument() or EMPTY
        elif name == "documentclass":
            self._in_preamble = True
        elif name == "newtheorem":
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

    def _section(self, name: str, token: Text, cursor: Cursor) -> None:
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

    def _begin(self, environment: str, token: Text, cursor: Cursor) -> None:
        self._in_preamble = False
        self.out.end_block()
        if environment.rstrip("*") not in self._theorems:
            _skip_arguments(environment, cursor)
            return
        name, counter = self._theorems.get(environment) or (self._theorems[environment.rstrip("*")][0], "")
        note = cursor.option()
        if note and environment == "proof":
            self._walk(note[: len(note.chars.rstrip(". "))])
        else:
            self.out.prose(token.becomes(f"{name} {self.numbering.step(counter, name)}" if counter else name))
            if note:
                self.out.prose(token.becomes(" ("))
                self._walk(note)
                self.out.prose(token.becomes(")"))
        self.out.end_head(token.becomes(". "))

    def _end(self, environment: str, token: Text) -> None:
        if environment == "proof":
            self.out.end_proof(token)
        self.out.end_block(always=environment in self._theorems)


def _skip_options(cursor: Cursor) -> None:
    cursor.star()
    while cursor.option() is not None:
        pass


def _skip_arguments(name: str, cursor: Cursor) -> None:
    _skip_options(cursor)
    for _ in range(SILENT.get(name, 0)):
        cursor.argument()
