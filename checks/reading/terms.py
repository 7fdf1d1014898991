"""Parsing a section's terms, with what its own usage shows of its letters: which are called, and which have members."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache

from checks.errors import ReadError
from checks.language import names
from checks.language.notation import REAL, Type, function
from checks.language.parser import parse, readings
from checks.language.tokens import outside, pairs, spelling, tokenize
from checks.language.tree import Node, node, rewrite, sym
from checks.reading import wordset

_RUNNING = frozenset({"i", "j", "k", "l", r"\ell"})
_INDICES = _RUNNING | {"t", "s", "m", "n", "N", "T", "K", "M", "d", "p", "r", "a", "b"}
_BUILT_IN = frozenset({"E", "P", "B", "H", "I", "O", "o", r"\Gamma", r"\Phi", r"\psi", r"\gamma", r"\Omega", r"\Theta"})
# What is defined as a whole is a name, though it looks like a positive part, a power or the identity.
_RAISED_NAME = re.compile(r"\\?[A-Za-z]+(?:\^[+-]|_\+|\^\{[12][12]\})|I_[A-Z]")
_DENSITY = Type("density")
MOST_READINGS = 4
CALLS = wordset("apply gamma beta beta_below gamma_below gamma_above")


@cache
def _parts(name: str) -> tuple[str, tuple[str, ...]]:
    """The stem of a name with its primes, and the tokens of its subscript."""
    tokens = tokenize(name)
    texts = [token.text for token in tokens]
    found = names.read_name(texts, pairs(tokens), 0, len(texts))
    if found is None or found.end != len(texts):
        return name, ()
    return found.stem + "'" * found.primes, tuple(texts[slice(*found.lowered)])


@cache
def _places(subscript: tuple[str, ...]) -> tuple[Node, ...]:
    """The indices in a subscript such as `ij`, `t+1` or `1,j`. A dot is one too. A label has none."""
    if not all(each in _INDICES or each in ("+", "-", ",", r"\cdot") or each.isdecimal() for each in subscript):
        return ()
    if {"+", "-", ","}.isdisjoint(subscript):
        groups = [digit for each in subscript for digit in (each if each.isdecimal() else [each])]
    else:
        groups = names.join(subscript).split(",")
    with suppress(ReadError):
        if subscript[0] not in "+-":
            return tuple(node("dots") if each.strip() == r"\cdot" else _unplaced(parse(each)) for each in groups)
    return ()


def _unplaced(tree: Node) -> Node:
    return rewrite(tree, lambda part: replace(part, span=None))


def _alias(argument: str) -> tuple[tuple[str, ...], str]:
    r"""The tokens to replace, and the text for them. Of `\|\cdot\|_A = \|\cdot\|_2`, that is what follows the dot."""
    theirs, _, ours = (side.rpartition(r"\cdot")[2] for side in argument.partition("="))
    return spelling(theirs.strip()), ours.strip()


@lru_cache(maxsize=4096)
def _tokens(text: str) -> tuple[list[str], dict[int, int]]:
    tokens = tokenize(text)
    return [token.text for token in tokens], pairs(tokens)


class Usage:
    """`declared` has the types that the text states, and `aliases` the arguments of comments `alias A = B`."""

    def __init__(self, texts: Iterable[str], declared: Mapping[str, Type], aliases: Sequence[str] = ()) -> None:
        self.aliases = [_alias(each) for each in aliases if "=" in each]
        self.called: Counter[str] = Counter()
        self.bare: Counter[str] = Counter()
        self.added: Counter[str] = Counter()
        self.conditional: set[str] = set()
        self.members: set[tuple[str, int]] = set()
        self.sequences: set[str] = set()
        self.primed = False
        self.named: set[str] = set()
        self.subscripts: set[tuple[str, tuple[str, ...]]] = set()
        self.entropy = self.spectral = False
        for text in texts:
            self._note(self._aliased(text))
        # A letter that counts the members of one sequence counts those of any.
        steps = {subscript[0] for _, subscript in self.subscripts if subscript[1:2] in (("+",), ("-",))} & set("tsk")
        self.members |= {
            (stem, 1) for stem, subscript in self.subscripts if len(subscript) == 1 and subscript[0] in steps
        }
        self.declared = declared
        self._known: dict[str, list[Node] | ReadError] = {}

    def _aliased(self, text: str) -> str:
        for theirs, ours in self.aliases:
            tokens = tokenize(text)
            for k in reversed(range(len(tokens) - len(theirs) + 1)):
                if tuple(token.text for token in tokens[k : k + len(theirs)]) == theirs:
                    text = f"{text[: tokens[k].start]} {ours} {text[tokens[k + len(theirs) - 1].end :]}"
        return text

    def _note(self, text: str) -> None:
        texts, paired = _tokens(text)
        if "=" in texts[3:8] and (head := names.join(texts[: texts.index("=")])) and _RAISED_NAME.fullmatch(head):
            self.named.add(head)
        if texts[:1] == ["I"] and (name := names.read_name(texts, paired, 0, len(texts))):
            self.named |= {name.whole} if texts[name.end : name.end + 2] == ["=", r"\int"] else set()
        starts = [texts[k : k + 6] for k in range(len(texts) - 4) if texts[k + 4] == "="]
        running = _RUNNING | {start[3] for start in starts if start[0] in (r"\sum", r"\prod")}
        from_zero = {start[3] for start in starts if start[1] == "_" and start[5:] == ["0"]}
        for k in range(len(texts)):
            name = names.read_name(texts, paired, k, len(texts))
            if not name or (k and texts[k - 1] in (*names.ACCENTS, "_", "^")):
                continue
            subscript, whole = tuple(texts[slice(*name.lowered)]), name.stem + name.subscript
            if places := _places(subscript) if subscript else ():
                shifted = any(place.op == "add" and not place.free.isdisjoint("tsk") for place in places)
                # What is defined for any subscript is a family, as a process is.
                defined = (
                    not k and texts[name.end : name.end + 1] == ["="] and {*subscript} <= {*texts[name.end :], ","}
                )
                if (
                    shifted
                    or ("-" in subscript and r"\ldots" in texts)
                    or (defined and all(place.op == "sym" for place in places) and name.stem in "WXYZ")
                    or not running.isdisjoint(subscript)
                ):
                    self.members.add((name.stem, len(places)))
                self.subscripts.add((name.stem, subscript))
                if shifted or "-" in subscript or not from_zero.isdisjoint(subscript):
                    self.sequences.add(name.stem)
            after = "".join(texts[name.end : name.end + 1])
            if after == "(" and name.end in paired:
                inside = [texts[j] for j in outside(paired, name.end + 1, paired[name.end])]
                self.conditional |= {whole} if {"|", r"\mid"} & set(inside) and inside[0] != "|" else set()
                listed = not {",", ";", r"\mid"}.isdisjoint(inside) or whole in self.conditional
                if listed or self._is_argument(texts, paired, name.end):
                    self.called[whole] += 1
            elif after not in ("(", "[", ":"):
                self.bare[whole] += 1
                self.added[whole] += texts[k - 1] in ("+", "'") and after != "^"
                beside = (names.is_letter(after) and after != "d") or texts[k - 1 : k] == [name.stem]
                self.primed |= name.primes == 1 and name.stem[-1].isupper() and beside

    @staticmethod
    def _is_argument(texts: Sequence[str], paired: Mapping[int, int], k: int) -> bool:
        """Whether the brackets hold so little that a product would not need them."""
        first = k + 1 + (texts[k + 1] == "-")
        inner = names.read_name(texts, paired, first, paired[k])
        end = inner.end if inner else first + 1 if names.is_number(texts[first]) else 0
        return end == paired[k] or (bool(inner) and texts[end] == "(" and paired.get(end) == paired[k] - 1)

    def _is_function(self, name: str) -> bool:
        declared = name in self.declared and self.declared[name].kind in ("function", "density")
        return declared or (self.called[name] > 0 and self.bare[name] <= 3 * self.called[name])

    def _notation(self, text: str) -> dict[str, Type]:
        own, notation = Usage([text], {}), dict.fromkeys(self.named, REAL)
        tokens = _tokens(text)[0]
        laws = {tokens[k + 1] for k in range(len(tokens) - 1) if tokens[k] == r"\sim"}
        for name in (name for name in (*self.called, *self.declared) if name.partition("_")[0] not in laws):
            if (name in _BUILT_IN and name not in self.declared) or names.is_word(name) or name.startswith(r"\math"):
                continue
            if self._is_function(name) and not (own.bare[name] and self.bare[name] > self.called[name]):
                stated = name in self.declared and self.declared[name].kind == "density"
                dense = (
                    name in self.conditional
                    or (stated and name[0] != "f")
                    or (name in "pq" and "p" in self.conditional)
                )
                notation[name] = _DENSITY if dense else function()
        if any("t" in subscript for _, subscript in self.subscripts):
            notation.setdefault("t", REAL)  # a step, so that a raised one is a power
        if "e" in tokens and "e^" not in "".join(tokens) and (self.added["e"] or ("e", 1) in self.members):
            notation["e"] = REAL
        return notation

    def _member(self, tree: Node) -> Node:
        stem, subscript = _parts(tree.text)
        places = _places(subscript) if subscript else ()
        if stem.endswith("'") and self.primed and not self._is_function(tree.text.rstrip("'")):
            return Node("transpose", (self._member(replace(tree, text=tree.text.removesuffix("'"))),), span=tree.span)
        dotted = any(place.op == "dots" for place in places)
        if not places or not ((stem.rstrip("'"), len(places)) in self.members or dotted):
            return tree
        if "0" in subscript and stem not in self.sequences:
            return tree
        stem += "".join(f"_{{{k + 1}}}" for k, place in enumerate(places) if place.op == "dots")
        kept = tuple(place for place in places if place.op != "dots")
        return Node("index", (sym(stem), *kept), span=tree.span) if kept else tree

    def _plain(self, tree: Node) -> Node:
        if tree.op == "sym":
            return self._member(tree)
        head = tree.args[0] if tree.args else tree
        raised = r"^\cdot" in head.text and len(tree.args) > 2
        if tree.op == "apply" and head.op == "sym" and r"\cdot" in head.text and not (raised or is_named_form(tree)):
            stem = self._member(sym(head.text.removesuffix(r"_\cdot")))
            member = Node(
                "index", (*(stem.args if stem.op == "transpose" else (stem,)), *tree.args[1:]), span=tree.span
            )
            return stem.with_args([member]) if stem.op == "transpose" else member
        if tree.op == "apply" and head.text == r"\zeta" and [arg.op for arg in tree.args[1:]] == ["num"]:
            return Node("zeta", tree.args[1:], span=tree.span)
        if tree.op == "apply" and head.text == "P" and tree.args[1:] == (node("set"),):
            return Node("prob", tree.args[1:], span=tree.span)
        if tree.op == "apply" and head.text.startswith("I_") and len(tree.args) == 3 and "_n" not in head.text:
            with suppress(ReadError):  # the regularised incomplete beta function
                below = node("beta_below", _unplaced(parse(head.text[2:])), *tree.args[1:])
                return Node("div", (below, node("beta", *tree.args[1:])), span=tree.span)
        if tree.op == "apply" and head.op == "index" and len(head.args) == len(tree.args) == 2:
            op = {r"\sigma": "singular", r"\lambda": "eigenvalue"}.get(head.args[0].text)
            if op and self.spectral and tree.args[1].op == "sym" and is_capital(tree.args[1].text):
                return Node(op, (tree.args[1], head.args[1]), span=tree.span)
        if self.entropy and tree.op in ("apply", "density") and head.text in ("h", "H") and not self.bare[head.text]:
            terms, given = (tree.args[1].args, tree.args[2].args) if tree.op == "density" else (tree.args[1:], ())
            subject = terms[0] if len(terms) == 1 else node("tuple", *terms)
            return Node("entropy", (node("given", subject, *given),) if given else terms, span=tree.span)
        if tree.op == "pow" and tree.args[1] == sym("T") and not self.bare["T"]:
            return Node("transpose", (head,), span=tree.span)
        return tree

    def _is_likely(self, tree: Node) -> bool:
        """A letter that is never called for certain, and stands alone elsewhere, is a factor."""
        callees = (part.args[0] for part in tree.walk() if part.op == "apply")
        callees = (each.args[0] if each.op == "prime" and self.primed else each for each in callees)
        return not any(each.op == "sym" and self.bare[each.text] and not self.called[each.text] for each in callees)

    def read(self, text: str) -> list[Node]:
        """The plausible readings, likeliest first. Raises ReadError."""
        if text not in self._known:
            try:
                found = readings(ours := self._aliased(text), self._notation(ours))
                likely = [tree for tree in found if self._is_likely(tree)] or found
                self._known[text] = list(dict.fromkeys(rewrite(tree, self._plain) for tree in likely))[
                    : MOST_READINGS + 1
                ]
            except ReadError as error:
                self._known[text] = error
        if isinstance(known := self._known[text], ReadError):
            raise known
        return known


def is_capital(name: str) -> bool:
    letter = re.sub(r"\\(?:wide\w+|overline|math\w+|vec|dot|check) ?|[{\\]", "", name)
    return letter[:1].isupper() and not name.startswith((r"\text", r"\operatorname"))


def is_named_form(tree: Node) -> bool:
    """Whether it is a norm or an inner product with a subscript of the author's own."""
    return tree.op == "apply" and tree.args[0].text.startswith((r"\|\cdot\|", r"\langle\cdot"))


def is_empirical(form: str) -> bool:
    """Whether it averages over the n design points."""
    return bool(re.search(r"_n(?![A-Za-z])", form))


def letter(name: str) -> str:
    """A symbol without its accents and subscripts."""
    return re.sub(r"\\(?:wide\w+|overline) ?|[_^'].*", "", name)
