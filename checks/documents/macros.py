"""TeX macros: their definitions, and their expansion within a budget."""

import re
from typing import NamedTuple

from checks.documents.sources import Sources
from checks.documents.text import EMPTY, Scanner, Text, group_pattern

# Each expansion costs its length and an overhead, so that empty macros are not free.
OVERHEAD = 20
MAX_DEPTH = 100
MAX_COST_OF_ONE_USE = 200_000
MAX_COST = 4_000_000

DEFINITION = (
    r"\\(?:(?:new|renew|provide)commandx?|[gex]?def|let|(?:re)?newenvironment|(?:New|Renew|Provide)DocumentCommand"
    r"|Declare(?:MathOperator|PairedDelimiterX?|RobustCommand))(?![a-zA-Z])"
)
# A body that needs a TeX engine is left alone; the parser then names the command that it does not know.
PROGRAM = re.compile(
    r"\\(?:if(?!f\b)|If|expandafter|csname|futurelet|mathchoice|mathpalette|ooalign|[a-zA-Z]*+@)|[\x01-\x03]"
)
# Restyling these changes their look, and expanding them would hide the document's structure.
STRUCTURE = re.compile(
    r"\\(?:(?:sub)*(?:section|paragraph)|chapter|title|maketitle|begin|end|label|(?:eq|[cC])?ref|item|input|left|right"
    r"|[\[\]()\\])"
    r"|\\(?:begin|end)\{(?:document|proof|equation|align|gather)\*?\}"
)
PARAMETER = re.compile(r"\\[\\#]|#([1-9#])")
PARAMETER_TEXT = re.compile(r"[^{}\n]{0,80}")
EQUALS = re.compile("=")
# The arguments of \NewDocumentCommand, and the defaults of \newcommandx.
ARGUMENT = re.compile(rf"m|O({group_pattern(3)})")
DEFAULT = re.compile(rf"([1-9])\s*=((?>(?:[^,{{}}]|{group_pattern(3)})*))")


class Macro(NamedTuple):
    """It has a default for each optional argument, and None for each of the others."""

    body: str
    defaults: tuple[str | None, ...] = ()
    starred: bool = False
    # `\let` to a built-in command names that command even after it is redefined.
    final: bool = False


class Macros:
    def __init__(self, sources: Sources) -> None:
        self.table: dict[str, Macro | None] = {}
        self._sources = sources
        self._depth = 0
        self._shadowed: list[tuple[int, str, Macro | None]] = []
        self._cost = self._cost_before_use = 0

    def enter_group(self) -> None:
        self._depth += 1

    def leave_group(self) -> None:
        self._depth = max(self._depth - 1, 0)
        while self._shadowed and self._shadowed[-1][0] > self._depth:
            _, name, self.table[name] = self._shadowed.pop()

    def define(self, command: str, cursor: Scanner) -> None:
        """Read the definition that follows `command`, a match of DEFINITION."""
        star = "*" * cursor.star()
        name = cursor.word()
        macro: Macro | None
        if command == r"\let":
            cursor.take(EQUALS)
            target = cursor.word()
            macro = self.table.get(target) or (None if target == r"\relax" else Macro(target, final=True))
        elif command.endswith("def"):
            parameters = (cursor.take(PARAMETER_TEXT) or EMPTY).chars.rstrip()
            macro = Macro(_body(cursor), (None,) * (len(parameters) // 2))
            macro = macro if "#1#2#3#4#5#6#7#8#9".startswith(parameters) else None
        elif command == r"\DeclareMathOperator":
            macro = Macro(rf"\operatorname{star}{{{cursor.word()}}}")
        elif "Paired" in command:
            arity = _arity(cursor) or 1
            left, right = cursor.word(), cursor.word()
            inner = _body(cursor) if command.endswith("X") else "#1"
            # The optional argument is a size. It comes first, so the others move up by one.
            inner = re.sub(r"#([1-8])", lambda number: f"#{int(number[1]) + 1}", inner).replace(r"\delimsize", "")
            macro = Macro(rf"\left{left} {inner}\right{right}", ("", *[None] * arity), starred=True)
        elif "Document" in command:
            signature, body = cursor.word().replace(" ", ""), _body(cursor)
            defaults = tuple(each[1:-1] if each else None for each in ARGUMENT.findall(signature))
            macro = None if ARGUMENT.sub("", signature) else Macro(body, defaults)
        else:
            arity, option = _arity(cursor), cursor.option()
            given = {} if option is None else {"1": option.chars}
            if given and command.endswith("x"):
                given = {key: re.sub(r"^\{(.*)\}$", r"\1", text.strip()) for key, text in DEFAULT.findall(given["1"])}
            macro = Macro(_body(cursor), tuple(given.get(str(k + 1)) for k in range(arity)))
        if command.endswith("environment"):
            self._set(rf"\end{{{name}}}", Macro(_body(cursor)), command)
            name = rf"\begin{{{name}}}"
        if "provide" not in command.lower() or not self.table.get(name):
            self._set(name, macro, command)

    def _set(self, name: str, macro: Macro | None, command: str) -> None:
        if STRUCTURE.fullmatch(name):
            return
        if command not in (r"\gdef", r"\xdef"):
            self._shadowed.append((self._depth, name, self.table.get(name)))
        self.table[name] = None if macro is None or PROGRAM.search(macro.body) else macro

    def expand(self, macro: Macro, name: Text, cursor: Scanner) -> Text | None:
        """The replacement of one use, whose arguments follow at `cursor`. None if they do not."""
        if cursor.depth == 0:
            self._cost_before_use = self._cost
        if cursor.depth >= MAX_DEPTH:
            cause = f"is nested past the limit of {MAX_DEPTH} levels. Is it defined in terms of itself?"
            raise self._sources.error(name, f"the macro {name.chars} {cause}")
        state = cursor.save()
        arguments = []
        if macro.starred:
            cursor.star()
        for default in macro.defaults:
            argument = cursor.argument() if default is None else cursor.option()
            if argument is None and default is not None:
                argument = name.becomes(default)
            if argument is None:
                cursor.restore(state)
                return None
            arguments.append(argument)
            self._charge(len(argument), name)
        use = Text.join([name, cursor.text[cursor.at - 1 : cursor.at]])
        self._charge(len(macro.body) + OVERHEAD, name)
        body = use.becomes(macro.body)

        def substitute(match: re.Match[str]) -> str | Text:
            if match[1] is None or match[1] == "#" or int(match[1]) > len(arguments):
                return match[0].replace("##", "#")
            argument = arguments[int(match[1]) - 1]
            self._charge(len(argument) + OVERHEAD, name)
            return argument

        if expansion := body.sub(PARAMETER, substitute):
            # Its ends stand for those of the use, so that the source of a formula shows the whole use.
            expansion.starts[0], expansion.ends[-1] = use.starts[0], use.ends[-1]
        return expansion

    def _charge(self, cost: int, name: Text) -> None:
        self._cost += cost
        if self._cost - self._cost_before_use > MAX_COST_OF_ONE_USE:
            cause = f"expands past the limit of {MAX_COST_OF_ONE_USE:,} characters. Is it defined in terms of itself?"
            raise self._sources.error(name, f"the macro {name.chars} {cause}")
        if self._cost > MAX_COST:
            cause = f"macros expand past the limit of {MAX_COST:,} characters in all. Split the document."
            raise self._sources.error(name, cause)


def _body(cursor: Scanner) -> str:
    return (cursor.argument() or EMPTY).chars


def _arity(cursor: Scanner) -> int:
    count = (cursor.option() or EMPTY).chars.strip()
    return int(count) if re.fullmatch("[0-9]", count) else 0
