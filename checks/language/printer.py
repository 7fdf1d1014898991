"""From a tree back to LaTeX that reads as the same tree."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise

from checks.language import names
from checks.language.notation import Notation
from checks.language.tree import BINDERS, Node

# How tightly a form holds together. OPEN forms, such as sums, swallow the factors after them.
QUANTIFIED, IMPLICATION, OR, AND, NOT, RELATION, UNION, SUM, OPEN, PRODUCT, POWER, ATOM = range(12)

_SIGNS = {op: sign for sign, op in reversed(names.RELATION_SIGNS.items())}
_FUNCTIONS = {op: name for name, op in (names.FUNCTIONS | names.CALLED_LETTERS).items()}
_FUNCTIONS |= {"min": r"\min", "max": r"\max", "prob": r"\mathbb P", "tuple": ""}
_COMMANDS = {op: sign for sign, op in (names.PRODUCT_SIGNS | names.SPECTRA).items()}
_INFIX = {
    "iff": (r"\iff", IMPLICATION),
    "implies": (r"\implies", IMPLICATION),
    "or": (r"\lor", OR),
    "and": (r"\land", AND),
    **{op: (sign, RELATION) for op, sign in _SIGNS.items()},
    **{op: (sign, UNION) for sign, op in names.SET_SIGNS.items()},
}
_ENCLOSED = {
    "abs": (r"\lvert", r"\rvert"),
    "floor": (r"\lfloor", r"\rfloor"),
    "ceil": (r"\lceil", r"\rceil"),
    "inner": (r"\langle", r"\rangle"),
    "sqrt": (r"\sqrt{", "}"),
    "expect": (r"\mathbb E[", "]"),
    "indicator": (r"\mathbf 1\{", r"\}"),
    "set": (r"\{", r"\}"),
}
_SIZED = {"identity": "I", "ones": r"\mathbf 1", "zeros": r"\mathbf 0"}
_CONSTANTS = {"pi": r"\pi", "e": "e", "inf": r"\infty"}
_LAWS = {"normal": r"\mathcal N", "chi2": r"\chi^2"}


def latex(tree: Node, notation: Notation | None = None) -> str:
    """With the notation, a called family is written `A_s(g)`; without it, `A_{s,g}`, which reads the same."""
    return _Printer(notation or {}, any(part.op == "integral" or part.text == r"\int" for part in tree.walk())).at(
        tree, QUANTIFIED
    )


def _glue(*pieces: str) -> str:
    result = ""
    for piece in pieces:
        run_on = piece[:1].isalpha() and re.search(r"\\[A-Za-z]+$", result[-30:])
        result += " " + piece if run_on else piece
    return result


def _script(sign: str, text: str) -> str:
    single = re.fullmatch(r"[A-Za-z0-9]|\\[A-Za-z]+", text) and text != "T"
    return sign + (text if single else f"{{{text}}}")


def _is_chain(tree: Node) -> bool:
    links = tree.args
    related = len(links) > 1 and all(link.op in _SIGNS for link in links)
    return related and all(a.args[1] == b.args[0] for a, b in pairwise(links))


class _Printer:
    def __init__(self, notation: Notation, integrals: bool) -> None:
        self.notation, self.integrals = notation, integrals

    def at(self, tree: Node, level: int) -> str:
        text, own = self.form(tree)
        return text if own >= level else f"({text})"

    def listed(self, trees: Iterable[Node]) -> str:
        trees = list(trees)
        return ",".join(self.at(tree, IMPLICATION if len(trees) > 1 else QUANTIFIED) for tree in trees)

    def form(self, tree: Node) -> tuple[str, int]:
        op, args, text = tree.op, tree.args, tree.text
        if op == "and" and text == "chain" and _is_chain(tree):
            rest = (piece for link in args for piece in (_SIGNS[link.op], self.at(link.args[1], UNION)))
            return _glue(self.at(args[0].args[0], UNION), *rest), RELATION
        if op in _INFIX:
            sign, level = _INFIX[op]
            return _glue(*[piece for arg in args for piece in (sign, self.at(arg, level + 1))][1:]), level
        if op == "abs" and "|" not in (inner := self.listed(args)) and "vert" not in inner:
            return f"|{inner}|", ATOM
        if op in _ENCLOSED:
            return _glue(_ENCLOSED[op][0], self.listed(args), _ENCLOSED[op][1]), ATOM
        if op in _FUNCTIONS:
            return f"{_FUNCTIONS[op]}({self.listed(args)})", PRODUCT if op == "log" else ATOM
        if op in _SIZED:
            return _SIZED[op] + (_script("_", self.listed(args)) if args else ""), ATOM
        if op in BINDERS:
            return self.binder(tree)
        match op:
            case "num" if "/" in text:
                return r"\frac{{{}}}{{{}}}".format(*text.split("/")), PRODUCT
            case "num" | "sym":
                return text, ATOM
            case "const":
                return _CONSTANTS[text], ATOM
            case "domain":
                return rf"\mathbb {text}", POWER
            case "slot":
                return f"@{text};", ATOM
            case "dots":
                return r"\ldots", ATOM
            case "not":
                return _glue(r"\neg", self.at(args[0], NOT)), NOT
            case "neg":
                return "-" + self.at(args[0], OPEN), SUM
            case "add":
                return self.sum(args), SUM
            case "mul":
                return self.product(args)
            case "div" | "binom":
                top, bottom = (self.at(arg, SUM) for arg in args)
                if op == "div" and top[:1] == "d" and re.match(r"d[A-Za-z\\]", bottom):
                    bottom = f"({bottom})"
                return rf"\{'frac' if op == 'div' else op}{{{top}}}{{{bottom}}}", PRODUCT if op == "div" else ATOM
            case "kron" | "hadamard":
                return _glue(self.at(args[0], POWER), _COMMANDS[op], self.at(args[1], POWER)), SUM
            case "eigenvalue" | "singular":
                place = _script("_", self.listed(args[1:])) if args[1:] else rf"_{{\{text}}}"
                return f"{_COMMANDS[op]}{place}({self.listed(args[:1])})", ATOM
            case "pow":
                return self.base(args[0]) + _script("^", self.at(args[1], SUM)), POWER
            case "transpose":
                return self.base(args[0]) + r"^\top", POWER
            case "factorial":
                return self.at(args[0], ATOM) + "!", POWER
            case "pos":
                return f"({self.listed(args)})_+", ATOM
            case "index" if points := self.points(args[0]):
                return f"{self.at(args[0], ATOM)}({points}{_script('_', self.listed(args[1:]))})", ATOM
            case "index" | "slice":
                array = self.at(args[0], ATOM)
                array = f"({array})" if re.search(r"_|'", array) and array[0] != "(" else array
                places = [self.at(arg, SUM) for arg in args[1:]]
                return array + _script("_", (":" if op == "slice" else ",").join(places)), ATOM
            case "norm":
                label = r"\mathrm{op}" if text == "op" else text or self.listed(args[1:])
                return self.bars(args[0]) + (_script("_", label) if label else ""), ATOM
            case "space":
                return r"\mathbb R" + _script("^", r"\times ".join(self.at(arg, SUM) for arg in args)), POWER
            case "interval":
                return text[0] + self.listed(args) + text[1], ATOM
            case "law":
                name = _LAWS.get(text, rf"\operatorname{{{text.title()}}}")
                return name + (f"({self.listed(args)})" if args else ""), ATOM
            case "matrix":
                rows = r"\\ ".join("&".join(self.at(cell, SUM) for cell in row.args) for row in args)
                return rf"\begin{{pmatrix}}{rows}\end{{pmatrix}}", ATOM
            case "cases":
                cells = [self.at(arg, IMPLICATION) for arg in args] + [r"\text{otherwise}"]
                rows = r"\\ ".join(f"{value}&{test}" for value, test in zip(cells[::2], cells[1::2], strict=False))
                return rf"\begin{{cases}}{rows}\end{{cases}}", ATOM
            case "prime":
                order = self.listed(args[1:])
                marks = "'" * int(order) if order in ("1", "2") else f"^{{({order})}}"
                return self.at(args[0], ATOM) + marks, ATOM if order in ("1", "2") else POWER
            case "derivative":
                order = "" if args[2].text == "1" else _script("^", self.listed(args[2:]))
                below = _glue(r"\partial", args[1].text, order)
                return (
                    rf"\frac{{\partial{order}}}{{{below}}}{self.at(args[0], POWER if args[0].op == 'mul' else OPEN)}",
                    OPEN,
                )
            case "apply":
                return self.call(args[0], args[1:])
        return rf"\operatorname{{{op}}}({self.listed(args)})", ATOM

    def points(self, array: Node) -> str:
        kind = self.notation.get((array.args[0] if array.op == "apply" else array).text)
        kind = kind.item if kind and array.op == "apply" else kind
        return kind.points if kind else ""

    def bars(self, tree: Node) -> str:
        inner = self.at(tree, SUM)
        return _glue(r"\lVert", inner, r"\rVert") if re.search(r"\\\||Vert", inner) else rf"\|{inner}\|"

    def base(self, tree: Node) -> str:
        text = self.at(tree, ATOM)
        head = tree.args[0] if tree.op in ("index", "slice", "apply") and not text.endswith(")") else tree
        return f"({text})" if tree.op == "expect" or (head.op == "sym" and "^" in head.text) else text

    def sum(self, terms: tuple[Node, ...]) -> str:
        """A term that binds a symbol of a later term is bracketed, lest it seem to reach that far."""
        pieces, later = [], set[str]()
        for k, term in reversed(list(enumerate(terms))):
            body = term.args[0] if term.op == "neg" else term
            reaches = any(later.intersection(part.bound) for part in body.walk())
            pieces.append(("-" if term.op == "neg" else "+" * bool(k)) + self.at(body, PRODUCT if reaches else OPEN))
            later |= {word for name in term.free for word in (name, name.rpartition("_")[2])}
        return "".join(reversed(pieces))

    def product(self, factors: tuple[Node, ...]) -> tuple[str, int]:
        text, level = "", PRODUCT
        for k, factor in enumerate(factors):
            piece, level = self.form(factor)
            if factor.op == "mul" or level < (OPEN if k == len(factors) - 1 else PRODUCT):
                piece, level = f"({piece})", ATOM
            if k and self.needs_dot(factors[k - 1], factor, piece):
                text += r"\cdot"
            text = _glue(text, piece)
        return text, min(level, PRODUCT)

    def needs_dot(self, left: Node, right: Node, piece: str) -> bool:
        if (
            piece[0].isdigit()
            or (self.integrals and left.text == "d")
            or (left.op == "num" and piece.startswith((r"\frac", "e")))
        ):
            return True
        if piece[0] not in "([" and not piece.startswith(r"\{"):
            return False
        callable_ = any(self.notation[name].kind in ("function", "family") for name in left.free & self.notation.keys())
        special = left.free & {*names.CALLED_LETTERS, "E", "P"} or left.op in ("prime", "lambda", "ones", "identity")
        return callable_ or bool(special) or right.op == "tuple"

    def call(self, callee: Node, arguments: tuple[Node, ...]) -> tuple[str, int]:
        name = callee.text if callee.op == "sym" else ""
        if name == r"\int":
            limits = "".join(_script(sign, self.at(end, SUM)) for sign, end in zip("_^", arguments[1:], strict=False))
            return _glue(name, limits, self.at(arguments[0], OPEN)), OPEN
        if name.startswith(r"\|\cdot\|"):
            return self.bars(arguments[0]) + name.removeprefix(r"\|\cdot\|"), ATOM
        if name.startswith(r"\langle\cdot"):
            return _glue(r"\langle", self.listed(arguments), name[name.index(r"\rangle") :]), ATOM
        if r"\cdot" not in name:
            return f"{self.at(callee, POWER if callee.op == 'prime' else ATOM)}({self.listed(arguments)})", ATOM
        whole = name.endswith(r"_\cdot")
        called = len(arguments) > 1 and (not whole or (name in self.notation and self.notation[name].called))
        lowered = (arguments[:-1] if whole else arguments[:1]) if called else arguments
        text = self.listed(lowered)
        text = name.removesuffix(r"_\cdot") + _script("_", text) if whole else name.replace(r"\cdot", text)
        return text + (f"({self.listed(arguments[len(lowered) :])})" if called else ""), ATOM

    def binder(self, tree: Node) -> tuple[str, int]:
        op, (symbols, *rest) = tree.op, tree.args
        variables = self.listed(symbols.args)
        if op == "lambda":
            head = variables if len(symbols.args) == 1 else f"({variables})"
            return _glue("(", head, r"\mapsto", self.at(rest[0], QUANTIFIED), ")"), ATOM
        if op == "integral":
            limits = _script("_", self.at(rest[1], SUM)) + _script("^", self.at(rest[2], SUM))
            return _glue(r"\int", limits, " ", self.at(rest[0], OPEN), rf"\,d{variables}"), PRODUCT
        if op == "limit":
            point = _glue(variables, r"\to", self.at(rest[1], SUM), "^" + tree.text if tree.text else "")
            return rf"\lim_{{{point}}}{self.at(rest[0], OPEN)}", OPEN
        links = rest[0].args
        member = bool(links) and links[0].op == "in" and symbols.args == links[0].args[:1]
        head, others = (self.listed(links[:1]), links[1:]) if member else (variables, links)
        conditions = r",\ ".join(self.at(link, IMPLICATION) for link in others)
        if op == "setof":
            return rf"\{{{head}:{conditions}\}}" if others else rf"\{{{variables}:{head}\}}", ATOM
        if op in ("forall", "exists"):
            head += ";" + conditions if others else ""
            return _glue("\\" + op, head, ":", self.at(rest[1], QUANTIFIED)), QUANTIFIED
        scripts = _script("_", head + ":" + conditions if others else head)
        if [link.op for link in links] == ["le", "le"] and links[0].args[1:] == links[1].args[:1] == symbols.args:
            low, high = self.at(links[0].args[0], SUM), self.at(links[1].args[1], SUM)
            counted = rf"_{{{variables}={low}}}{_script('^', high)}"
            scripts = counted if op in ("sum", "prod") else _glue("_{", low, r"\le", variables, r"\le", high, "}")
        name = {"sup": r"\max", "inf": r"\min"}[op] if tree.text == "attained" else "\\" + op
        body = rest[1]
        beside = body.op == "mul" and body.args[-1].free.isdisjoint(tree.bound)
        return _glue(name, scripts, " ", self.at(body, POWER if beside else OPEN)), OPEN
