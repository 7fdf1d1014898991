"""What TeX does before it typesets: comments, conditionals, macros and included files."""

import re
from pathlib import Path
from typing import Any, get_args, get_type_hints

from checks.documents.macros import DEFINITION, Macros
from checks.documents.model import Directive
from checks.documents.sources import Sources
from checks.documents.text import CODE_BLOCK, CODE_SPAN, DIRECTIVE, EMPTY, SINGLE_TOKEN, Scanner, Text

VERBS: tuple[Any, ...] = get_args(get_type_hints(Directive)["verb"])
NEEDS = dict.fromkeys(["given", "assume"], "hypotheses, separated by semicolons") | {"alias": "two names, as in A = B"}
ADDRESS = re.compile(r"^[ \t%-]*+lemmacheck(?:[ \t]*:|(?= given\b))", re.I | re.M)
VERB = re.compile(r"\s*(\S*)")
TRIGGER = re.compile(rf"{DEFINITION}|\\if|{DIRECTIVE}")

# A comment takes its line break with it, unless that would hide the blank line after it.
COMMENT = r"(?P<comment>%.*)(?:\n(?![ \t]*+\n)[ \t]*+)?"
UNREAD = re.compile(
    r"\\begin\{(?P<name>[vV]erbatim\*?|lstlisting|minted|alltt|comment|tikzpicture|filecontents\*?"
    r"|(?:S|Code)(?:code|[iI]nput|[oO]utput)?)\}"
    r"(?P<block>(?s:.*?))(?:(?P<end>\\end\{(?P=name)\})|\Z)"
    r"|(?m:^[ \t]*+<<.*>>=)(?P<chunk>(?s:.*?))(?m:^[ \t]*+@.*|(?=^[ \t]*+<<.*>>=)|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<fence>[^a-zA-Z\s{\[])(?P<span>.{1,300}?)(?P=fence)"
    r"|\\(?:url|href|lstinline|Sexpr)\{(?P<address>[^{}\n]+)\}"
    rf"|\\[\\%]|{COMMENT}"
)
TOKEN = re.compile(rf"\\(?:begin|end)[ \t]*+\{{[^{{}}\\]*+\}}|\\[a-zA-Z@]+|\\.|[{{}}{DIRECTIVE}]")
IS_DEFINITION = re.compile(DEFINITION).fullmatch
CONDITIONAL = re.compile(
    r"\\if(?:true|false|x|num|dim|odd|case|cat|[mvh]mode|defined|csname|inner|void|pdf|(?:pdf|xe|lua)tex|@[a-zA-Z@]+)?"
)
OPENING_BRACE = re.compile("{")
ZERO = re.compile("0")
BARE_NAME = re.compile(r"[\w./-]+")
# These take their arguments before expansion: \frac\a\b is a fraction however long \a and \b turn out to be.
ARITY = {rf"\{name}": 2 for name in ("frac", "dfrac", "tfrac", "cfrac", "binom", "dbinom", "tbinom")} | {
    rf"\{name}": 1 for name in ("hat", "widehat", "tilde", "widetilde", "bar", "mathbf", "boldsymbol", "text")
}


def comment_marker(text: Text, comment: re.Match[str]) -> Text:
    """What a match of COMMENT leaves behind."""
    return text.group(comment, "comment").becomes(DIRECTIVE) if ADDRESS.match(comment["comment"]) else EMPTY


class Expander:
    """Leaves DIRECTIVE, CODE_BLOCK and CODE_SPAN characters where it set something aside."""

    def __init__(self, sources: Sources) -> None:
        self.macros = Macros(sources)
        self.directives: dict[int, list[Directive]] = {}
        self._sources = sources
        self._switches = {r"\iftrue": True, r"\iffalse": False}
        # For each open conditional, whether its first branch is known to be the one taken.
        self._branches: list[bool] = []
        self._bare_arguments: set[tuple[Text, int]] = set()
        self._packages: set[Path | None] = set()
        self._in_preamble = False

    def file(self, text: Text) -> Text:
        def set_aside(match: re.Match[str]) -> Text | str:
            if match["comment"]:
                return comment_marker(text, match)
            if match["name"] and not match["end"]:
                raise self._sources.error(text.group(match), rf"nothing ends this. Add \end{{{match['name']}}}.")
            if match["name"]:
                shown = match["block"] and match["name"] not in ("comment", "tikzpicture")
                return text.group(match, "block").becomes(CODE_BLOCK) if shown else ""
            if match["chunk"] is not None:
                return text.group(match).becomes(CODE_BLOCK)
            if match[0].startswith(r"\href"):
                return Text.join([text.group(match)[:5], text.group(match, "address").becomes(CODE_SPAN)])
            group = "span" if match["span"] else "address"
            return text.group(match, group).becomes(CODE_SPAN) if match[group] else text.group(match)

        return self._run(text.sub(UNREAD, set_aside), whole_file=True)

    def formula(self, text: Text) -> Text:
        """Expand one formula of a web page. As in MathJax, what it defines lasts to the end of the page."""
        return self._run(text, whole_file=False) if self.macros.table or TRIGGER.search(text.chars) else text

    def read_directives(self, comment: Text) -> list[Directive]:
        """The directives in the text of a comment. Each runs up to the next."""
        addresses = list(ADDRESS.finditer(comment.chars))
        if not addresses or comment.chars[: addresses[0].start()].strip():
            return []
        directives = []
        for address, end in zip(addresses, [*(later.start() for later in addresses[1:]), len(comment)], strict=True):
            head = comment[address.start() + address[0].lower().index("l") : address.end()]
            cursor = Scanner(comment[address.end() : end])
            verb = (cursor.take(VERB) or EMPTY).chars
            argument = self.formula(cursor.text[cursor.at :]).chars.strip()
            if verb not in VERBS or not address[0].endswith(":"):
                cause = f"this comment is not understood. Write `lemmacheck:` and one of {', '.join(VERBS)}."
                raise self._sources.error(head, cause)
            if not argument and verb not in ("check", "ignore"):
                needed = NEEDS.get(verb, "the id of a claim")
                raise self._sources.error(head, f"`lemmacheck: {verb}` needs {needed}.")
            directives.append(Directive(VERBS[VERBS.index(verb)], argument, self._sources.place(head.starts[0])))
        return directives

    def _run(self, text: Text, whole_file: bool) -> Text:
        cursor, parts, copied = Scanner(text), [], 0
        while True:
            text = cursor.text
            match = TOKEN.search(text.chars, cursor.at)
            if match is None:
                parts.append(text[copied:])
                if cursor.below is None:
                    return Text.join(parts)
                cursor.restore(cursor.below)
            else:
                cursor.at = match.end()
                if whole_file and match[0] in (r"\end{document}", r"\endinput"):
                    return Text.join([*parts, text[copied : match.start()]])
                replacement = self._file_command(match, cursor) if whole_file else None
                if replacement is None and (replacement := self._command(match, cursor)) is None:
                    continue
                parts += [text[copied : match.start()], replacement]
            copied = cursor.at

    def _command(self, match: re.Match[str], cursor: Scanner) -> Text | None:
        """What takes the place of a token, or None if it stays."""
        name, text = match[0], cursor.text
        if macro := self.macros.table.get(name):
            expansion = self.macros.expand(macro, text.group(match), cursor)
            if expansion is None or macro.final:
                return expansion
            if expansion and (text, match.end()) in self._bare_arguments:
                expansion = Text.join([expansion.becomes("{"), expansion, expansion.becomes("}")])
            cursor.push(expansion)
        elif name == DIRECTIVE:
            marker = text.group(match)
            self.directives[marker.starts[0]] = self.read_directives(self._sources.original(marker))
            return None
        elif name in ARITY:
            self._note_arguments(ARITY[name], cursor)
            return None
        elif IS_DEFINITION(name):
            self.macros.define(name, cursor)
        elif name == r"\newif":
            self._switches[cursor.word()] = False
        elif name.endswith(("true", "false")) and (switch := _switch_of(name)) in self._switches:
            self._switches[switch] = name.endswith("true")
        elif name in self._switches or CONDITIONAL.fullmatch(name):
            holds = False if name == r"\if" and cursor.take(ZERO) else self._switches.get(name)
            if holds is not False or self._skip_branch(text.group(match), cursor) == r"\else":
                self._branches.append(bool(holds))
            return text.group(match) if holds is None else EMPTY
        elif name == r"\else" and self._branches[-1:] == [True]:
            self._skip_branch(text.group(match), cursor)
            self._branches.pop()
        elif name == r"\fi" and self._branches:
            self._branches.pop()
        else:
            return None
        return EMPTY

    def _note_arguments(self, arity: int, cursor: Scanner) -> None:
        """Remember which of the next arguments are single tokens, to put braces round their expansions."""
        ahead = Scanner(cursor.text, cursor.at)
        for _ in range(arity):
            if token := ahead.take(SINGLE_TOKEN):
                if token.chars in self.macros.table:
                    self._bare_arguments.add((ahead.text, ahead.at))
            elif brace := ahead.take(OPENING_BRACE):
                ahead.at = ahead.text.partners.get(ahead.at - len(brace), ahead.at) + 1

    def _skip_branch(self, opening: Text, cursor: Scanner) -> str:
        r"""Move past the matching \else or \fi, and say which it was."""
        depth = 0
        for match in TOKEN.finditer(cursor.text.chars, cursor.at):
            if depth == 0 and match[0] in (r"\else", r"\fi"):
                cursor.at = match.end()
                return match[0]
            depth += bool(match[0] in self._switches or CONDITIONAL.fullmatch(match[0])) - (match[0] == r"\fi")
        raise self._sources.error(opening, rf"nothing ends this {opening.chars}. Add \fi.")

    def _file_command(self, match: re.Match[str], cursor: Scanner) -> Text | None:
        """Follow groups, and give the text of an included file."""
        name = match[0]
        if name in (r"\documentclass", r"\begin{document}"):
            self._in_preamble = name == r"\documentclass"
        elif name in (r"\input", r"\include", r"\subfile", r"\usepackage", r"\RequirePackage"):
            return self._include(cursor.text.group(match), cursor)
        elif self._in_preamble:
            # Braces there are the arguments of hooks and tests, and what they define lasts.
            pass
        elif name == "{" or name.startswith(r"\begin"):
            self.macros.enter_group()
        elif name == "}" or (name.startswith(r"\end") and name.endswith(("}", "group"))):
            self.macros.leave_group()
        return None

    def _include(self, command: Text, cursor: Scanner) -> Text:
        package = command.chars in (r"\usepackage", r"\RequirePackage")
        cursor.option()
        argument = cursor.take(BARE_NAME) or cursor.argument() or EMPTY
        names = self.formula(argument).chars
        parts = []
        for name in map(str.strip, names.split(",") if package else [names]):
            path = self._sources.find(name, ".sty" if package else ".tex", command)
            if package and (path is None or path.suffix != ".sty" or path in self._packages):
                continue
            # A preamble may name files of the TeX distribution, which hold no notes.
            if path or not self._in_preamble:
                self._packages.add(path)
                with self._sources.including(path, name, command) as text:
                    parts.append(self.file(text))
        return Text.join(parts)


def _switch_of(setter: str) -> str:
    return r"\if" + setter[1:].removesuffix("true").removesuffix("false")
