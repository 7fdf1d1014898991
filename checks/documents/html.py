"""Reading HTML, with the Liquid tags of Jekyll. Markdown builds on this, since it may hold any of it."""

import re
from html import unescape

from checks.documents.builder import Builder
from checks.documents.delimiters import DELIMITER, scan
from checks.documents.expansion import COMMENT, Expander, comment_marker
from checks.documents.macros import DEFINITION
from checks.documents.model import Style
from checks.documents.nesting import KINDS
from checks.documents.numbering import REFERENCE, THEOREMS, Numbering
from checks.documents.projects import apply_settings, define_all
from checks.documents.sources import MAX_NESTING, Sources
from checks.documents.text import DIRECTIVE, EMPTY, Scanner, Text

ENTITY = r"&(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});"
ATTRIBUTES = r"""(?>(?:\s++[\w:.-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))?)*)"""
# Each kind of token is read by the method of its name.
TOKENS = {
    "comment": "<!--",
    "tag": rf"</?(?P<name>[a-zA-Z][a-zA-Z0-9-]*+){ATTRIBUTES}\s*+/?>",
    "entity": ENTITY,
    "liquid": r"\{%-?\s*+(?P<keyword>\w++)[^%{]*+%\}",
    "skip": r"<[!?][a-zA-Z][^<>]*+>",
    "math": DELIMITER,
    "definition": DEFINITION,
    "reference": REFERENCE.pattern,
    "escape": r"\\[\\$]",
}
IN_MATH = re.compile(
    rf"(?P<entity>{ENTITY})|\{{%-?\s*+(?:end)?raw\s*+-?%\}}|<br\s*+/?>|<!--(?P<remark>(?>(?:[^<-]|<(?!!)|-(?!->))*))-->"
)
# A percentage stays, so that the formula is reported rather than cut short.
TEX_COMMENT = re.compile(rf"\\[\\%]|(?<![0-9]){COMMENT}")
EMPHASIS = re.compile(r"</(?:em|strong|su[bp]|i)>")
FRONT_MATTER = re.compile(
    r"\s*+---[ \t]*\n(?=[ \t]*+(?:[\w\"'-]+[ \t]*:|#[^\n]*\n[\w#]|---))(?s:(.*?))^(?:---|\.\.\.)[ \t]*$", re.M
)
TITLE = re.compile(r"""^title:[ \t]*+(?:[>|]-?\s++)?(["']?)(.*)""", re.M)
MATH_CLASS = re.compile(r"""\sclass\s*=\s*["']?(?:[\w -]* )?math[ "'>]""")
# Sphinx puts an equation's number inside its element, before the delimiter.
OPENS_MATH = re.compile(rf"""\s*+(?:<span class="eqno">|(?:\{{%\s*raw\s*%\}})?(?:{DELIMITER}))""")
ANNOTATION = re.compile(r"<annotation[^<>]*+>([^<]*+)")
BLOCK_TAGS = re.compile(
    "p|div|li|[uod]l|d[td]|blockquote|section|article|header|footer|main|aside|table|tr|fig(?:ure|caption)|hr|details"
    "|summary|body|h[1-6]"
)
ATTRIBUTE = re.compile(r"""\s([\w:.-]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'<>]++)))?""")
INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
UNREAD_CLASSES = frozenset({"hidden", "eqno", "headerlink"})
EMPTY_TAGS = ("br", "hr", "img", "input", "link", "meta", "source", "col", "wbr")
STYLES: dict[str, Style] = {"em": "em", "i": "em", "strong": "strong", "b": "strong"}
# The label that Quarto, MyST and Sphinx put after a display.
LABEL_AFTER = re.compile(
    r"[ \t]*+\n?[ \t]*+(?:\{#(eq[\w:.-]++)[^{}\n]*+\}|:eqlabel:`([^`\n]++)`)| \(([a-z]++[_:-][\w:-]++)\)$", re.M
)
RAW_TAGS = ("script", "style", "pre", "code", "title", "textarea", "svg", "math", "template")
RENDERED = "the page holds this formula as markup, not as TeX. Convert it again with pandoc --mathjax."


class HtmlReader:
    def __init__(self, sources: Sources, numbering: Numbering, tokens: dict[str, str] = TOKENS) -> None:
        self.sources = sources
        self.expander = Expander(sources)
        self.out = Builder(sources, self.expander.directives, numbering)
        self.text, self.at, self.prose_start = EMPTY, 0, 0
        self._depth = 0
        kinds = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in tokens.items())
        # Looking at the first character alone makes the search through prose several times faster.
        self._search = re.compile(rf"(?=[\n<&{{\\$`*_~!\[\]#|@:-]|http)(?:{kinds})", re.M).search

    def read(self, text: Text) -> Builder:
        self._read_span(text, self._front_matter(text), whole_lines=True)
        return self.out

    def _read_span(self, text: Text, at: int = 0, whole_lines: bool = False) -> None:
        if self._depth > 2 * MAX_NESTING:
            raise self.sources.error(self.text, f"blocks are nested past the limit of {2 * MAX_NESTING} levels.")
        outer, self._depth = (self.text, self.at), self._depth + 1
        self.text, self.at = text, at
        if whole_lines:
            self._line_start()
        while self.at < len(text) and (match := self._search(text.chars, self.at)):
            self.prose_start, self.at = self.at, match.end()
            if match.lastgroup != "math":
                self.out.prose(text[self.prose_start : match.start()])
            getattr(self, f"_{match.lastgroup}")(match)
        self.out.prose(text[self.at :])
        (self.text, self.at), self._depth = outer, self._depth - 1

    def _front_matter(self, text: Text) -> int:
        """Read the title and any macros, and give the offset of the body."""
        if not (match := FRONT_MATTER.match(text.chars)):
            return 0
        matter = text.group(match, 1)
        apply_settings(matter, self.sources, self.expander.macros)
        if title := TITLE.search(matter.chars):
            words = matter.group(title, 2).strip()
            self.out.start_heading(1)
            self._read_span(words[: len(words.chars.removesuffix(title[1]))])
            self.out.end_block()
        return match.end()

    def _until(self, ending: str, opening: re.Match[str], needed: str) -> Text:
        """The text up to the next match of `ending`, which is consumed too."""
        if not (match := re.compile(ending, re.I | re.M).search(self.text.chars, self.at)):
            raise self.sources.error(self.text.group(opening), f"nothing ends this. Add {needed}.")
        content, self.at = self.text[self.at : match.start()], match.end()
        return content

    def _line_start(self) -> None:
        """Lines mean nothing in HTML."""

    def _skip(self, match: re.Match[str]) -> None:
        """Markup that shows nothing."""

    def _escape(self, match: re.Match[str]) -> None:
        self.out.prose(self.text.group(match)[1:])

    def _reference(self, match: re.Match[str]) -> None:
        self.out.refer(self.text.group(match), match["style"], match["keys"])

    def _entity(self, match: re.Match[str]) -> None:
        self.out.prose(_decode(self.text.group(match)))

    def _definition(self, match: re.Match[str]) -> None:
        cursor = Scanner(self.text, self.at)
        self.expander.macros.define(match[0], cursor)
        self.at = cursor.at

    def _comment(self, match: re.Match[str]) -> None:
        self._directives(self._until("-?-->", match, "-->"))

    def _directives(self, comment: Text) -> None:
        self.out.directives(self.expander.read_directives(_decode(self._unwrap(comment))))

    def _liquid(self, match: re.Match[str]) -> None:
        keyword = match["keyword"]
        if keyword in ("comment", "highlight"):
            content = self._until(rf"\{{%-?\s*+end{keyword}\s*+-?%\}}", match, f"{{% end{keyword} %}}")
            (self._directives if keyword == "comment" else self.out.code)(content)

    def _tag(self, match: re.Match[str]) -> None:
        name, opens = match["name"].lower(), not match[0].startswith("</") and not match[0].endswith("/>")
        tag = self.text.group(match)
        attributes = {key.lower(): unescape("".join(value)) for key, *value in ATTRIBUTE.findall(match[0])}
        hidden = opens and name not in EMPTY_TAGS and _hidden(attributes)
        math = MATH_CLASS.search(match[0]) and not OPENS_MATH.match(self.text.chars, self.at)
        if opens and (name in RAW_TAGS or math):
            content = self._until(rf"</{name}\s*+>", match, f"</{name}>")
            self.out.open(name, tag, hidden=hidden)
            if name in RAW_TAGS:
                self._raw_element(name, match[0], content)
            else:
                self._formula(content, "display" in match[0] or name == "div")
            self.out.close(name)
            return
        if opens and re.fullmatch("h[1-6]", name):
            self.out.start_heading(int(name[1]))
        elif BLOCK_TAGS.fullmatch(name):
            (self.out.rule if name == "hr" else self.out.end_block)()
        elif name in ("br", "td", "th"):
            self.out.prose(tag.becomes("\n" if name == "br" else " "))
        elif name in STYLES:
            self.out.stress(STYLES[name], opens)
        elif name == "a":
            self.out.point(attributes.get("href", ""))
        if opens and name not in EMPTY_TAGS:
            self._element(name, tag, attributes, hidden)
        elif match[0].startswith("</"):
            self.out.close(name)

    def _element(self, name: str, tag: Text, attributes: dict[str, str], hidden: bool) -> None:
        """Open an element whose end matters: a frame, a hidden one, or one whose end tag could be taken for theirs."""
        out = self.out
        if name == "li" and (within := out.innermost("ol", "ul")):
            out.close_inside(within)
            within.row += 1
            out.open(name, tag, "item", f"{within.row}." if within.key == "ol" else "", hidden)
        elif name == "tr" and (table := out.innermost("table")):
            out.close_inside(table)
            table.row, table.column = table.row + 1, 0
            out.open(name, tag, hidden=hidden)
        elif name in ("td", "th") and (table := out.innermost("table")):
            out.cell(table, tag, key=name, hidden=hidden)
            table.column += int(span) - 1 if re.fullmatch("[1-9][0-9]?", span := attributes.get("colspan", "")) else 0
        elif name in ("div", "section", "details", "blockquote"):
            names = [THEOREMS.get(word, word).lower() for word in attributes.get("class", "").split()]
            out.open(name, tag, next((KINDS[word] for word in names[::-1] if word in KINDS), None), hidden=hidden)
        else:
            if name == "p":
                out.close(name)
            if hidden or name in ("ol", "ul", "table") or out.innermost(name):
                out.open(name, tag, hidden=hidden)
        if label := attributes.get("id") or (name == "a" and attributes.get("name")):
            out.label(label)

    def _raw_element(self, name: str, tag: str, content: Text) -> None:
        if name == "script" and "math/tex" in tag:
            self._formula(content, "mode=display" in tag)
        elif name == "math" and (annotation := ANNOTATION.search(content.chars)):
            self._formula(content.group(annotation, 1), "block" in tag)
        elif name == "math":
            self.out.math(content, "block" in tag, RENDERED)
        elif name == "script" and "MathJax" in content.chars:
            define_all(content.sub(re.compile(DEFINITION)), self.expander.macros)
        elif name == "title":
            self.out.title = " ".join(_decode(content).chars.split())
        elif name in ("pre", "code"):
            (self.out.code if name == "pre" else self.out.literal)(_decode(content.sub(re.compile("<[^<>]*+>"))))

    def _math(self, match: re.Match[str]) -> None:
        span = scan(self.text.chars, match.start(), match.end(), self.prose_start, prices=True)
        if span is None:
            self.out.prose(self.text[self.prose_start : match.end()])
            return
        self.out.prose(self.text[self.prose_start : min(match.start(), span.start)])
        body, self.at = self.text[span.start : span.end], span.after
        if match[0].startswith("\\\\"):
            # Whoever doubles the backslash of a delimiter escapes the formula for Markdown too.
            body = body.sub(re.compile(r"\\([\\_*])"), lambda escape: escape[1])
        label = LABEL_AFTER.match(self.text.chars, self.at) if span.display else None
        display = span.display and not self._within_line(match)
        self.at = label.end() if label else self.at
        self._formula(self._unescaped(body, match[0]), display, span.fault, "".join(label.groups("")) if label else "")

    def _within_line(self, opener: re.Match[str]) -> bool:
        """Whether the delimiters of a display, just read, stand for those of inline mathematics."""
        return False

    def _unescaped(self, body: Text, opener: str) -> Text:
        """Undo what the author escaped only to get a formula past the markup."""
        return body

    def _formula(self, body: Text, display: bool, fault: str = "", label: str = "") -> None:
        written = self._unwrap(body)

        def unmark(match: re.Match[str]) -> Text | str:
            if match["remark"]:
                return written.group(match, "remark").becomes(DIRECTIVE)
            return _decode(written.group(match)) if match["entity"] else ""

        tex = written.sub(IN_MATH, unmark)
        body = tex.sub(TEX_COMMENT, lambda match: comment_marker(tex, match) if match["comment"] else tex.group(match))
        fault = fault or (RENDERED if EMPHASIS.search(written.chars) else "")
        body = written if fault else self.expander.formula(body)
        numbered = display and not self.out.hidden
        equations = self.out.numbering.equations(body, label, count_labelled=True) if numbered else []
        self.out.math(body, display, fault, equations)

    def _unwrap(self, text: Text) -> Text:
        """Remove what the lines of `text` begin with only because of where they stand."""
        return text


def _hidden(attributes: dict[str, str]) -> bool:
    classes = attributes.get("class", "").split()
    unseen = "hidden" in attributes or not UNREAD_CLASSES.isdisjoint(classes)
    return unseen or bool(INVISIBLE.search(attributes.get("style", "")))


def _decode(text: Text) -> Text:
    return text.sub(re.compile(ENTITY), lambda entity: unescape(entity[0]))
