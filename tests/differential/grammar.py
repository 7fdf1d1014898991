"""Statements from the whole grammar, each with the code that computes its sides by brute force.

`cases()` relates any two terms. `lemmas()` fills terms into familiar steps, right and wrong, which a prover may take.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from differential import oracle as o
from differential.oracle import mp
from hypothesis import strategies as st

RELATIONS = ("<", r"\le", "=", r"\ne", r"\ge", ">")
_NUMBERS = [Fraction(text) for text in ("1", "0", "2", "-1", "1/2", "3", "-1/2", "-2", "5/3", "-7/4")]
_KINDS = {"x": r"x\in\mathbb R", "y": r"y\in\mathbb R", "p": "0<p<1", "n": r"n\in\mathbb N"}
_KINDS |= {name: rf"{name}\in\mathbb R^2" for name in "uv"} | {
    name: rf"{name}\in\mathbb R^{{2\times2}}" for name in "AB"
}


@dataclass(frozen=True)
class Formula:
    """`compute` takes the symbols' values. A `rough` one is good to seven digits, and a `low` one is a lower bound."""

    latex: str
    compute: Callable
    symbols: frozenset = frozenset()
    rough: bool = False
    low: bool = False

    def __repr__(self):
        return self.latex


def made(template, function, *parts, **marks):
    """The template has a # for each part, whose values the function takes."""
    pieces = template.split("#")
    latex = "".join(piece + (part.latex if part else "") for piece, part in zip(pieces, (*parts, None), strict=True))
    symbols = frozenset().union(*(part.symbols for part in parts))
    return Formula(latex, lambda env: function(*(part.compute(env) for part in parts)), symbols, **marks)


def binding(template, function, name, body, **marks):
    """The function takes the body as a function of the bound symbol, and the values of the others."""
    latex = template.replace("#", body.latex)
    compute = lambda env: function(lambda value: body.compute({**env, name: value}), env)  # noqa: E731
    return Formula(
        latex, compute, body.symbols | {name} | {each for each in "np" if f"{{{each}}}" in template}, **marks
    )


def symbol(name):
    return Formula(name, lambda env: env[name], frozenset({name}))


def real(value):
    return mp.mpf(value.numerator) / value.denominator


def numeral(value):
    size = rf"\frac{{{abs(value.numerator)}}}{{{value.denominator}}}" if value.denominator > 1 else str(abs(value))
    return Formula(f"(-{size})" if value < 0 else size, lambda _: real(value))


def _indicator(relation, a, b):
    return mp.mpf(o.related(relation, a, b))


_UNARY = [
    ("(-#)", lambda a: -a),
    (r"\left|#\right|", abs),
    ("{(#)}^2", lambda a: a * a),
    ("{(#)}^3", lambda a: a**3),
    (r"\sqrt{#}", lambda a: o.power(a, mp.mpf(0.5))),
    (r"\exp(#)", lambda a: mp.exp(o.moderate(a))),
    (r"\log(#)", o.logarithm),
    ("(#)_+", lambda a: max(a, mp.zero)),
    (r"\lfloor #\rfloor", lambda a: mp.floor(o.snapped(a))),
    (r"\operatorname{sign}(#)", mp.sign),
    (r"\sin(#)", lambda a: mp.sin(o.moderate(a, 1e6))),
    (r"\cosh(#)", lambda a: mp.cosh(o.moderate(a))),
    (r"\tanh(#)", lambda a: mp.tanh(o.moderate(a, 20))),
    (r"\arctan(#)", mp.atan),
    (r"\Phi(#)", lambda a: mp.ncdf(o.moderate(a, 9))),
    (r"\Gamma(#)", o.gamma),
    ("{(#)}^{-1/3}", lambda a: o.power(a, -mp.one / 3)),
]
_BINARY = [
    ("(#+#)", o.plus),
    ("(#-#)", lambda a, b: o.plus(a, -b)),
    (r"(#\cdot #)", lambda a, b: a * b),
    (r"\frac{#}{#}", o.quotient),
] * 2 + [
    ("{(#)}^{#}", o.power),
    (r"\max(#,#)", max),
    (r"\min(#,#)", min),
    *((rf"\mathbf 1\{{#{relation} #\}}", partial(_indicator, relation)) for relation in ("<", r"\ge", "=")),
]
# A template, the function, and the kinds of its parts: numbers, vectors and matrices.
_LINEAR = {
    "n": [
        (r"\langle #,#\rangle", lambda a, b: o.plus(a[0] * b[0], a[1] * b[1]), "vv"),
        (r"\left\|#\right\|", mp.norm, "v"),
        (r"\left\|#\right\|_1", lambda a: mp.norm(a, 1), "v"),
        (r"\left\|#\right\|_\infty", lambda a: mp.norm(a, mp.inf), "v"),
        (r"\left\|#\right\|_F", lambda a: mp.mnorm(a, "f"), "m"),
        (r"\left\|#\right\|_{\mathrm{op}}", lambda a: max(mp.svd_r(a, compute_uv=False)), "m"),
        (r"\operatorname{tr}(#)", lambda a: o.plus(a[0, 0], a[1, 1]), "m"),
        (r"\det(#)", lambda a: o.plus(a[0, 0] * a[1, 1], -a[0, 1] * a[1, 0]), "m"),
    ],
    "v": [("(#+#)", o.added, "vv"), ("(# #)", o.product, "mv"), (r"(#\cdot #)", lambda c, a: c * a, "nv")],
    "m": [
        ("(#+#)", o.added, "mm"),
        ("(# #)", o.product, "mm"),
        (r"{(#)}^\top", lambda a: a.T, "m"),
        ("{(#)}^{-1}", o.inverse, "m"),
        (r"(#+#\cdot I)", lambda a, c: o.added(a, c * mp.eye(2)), "mn"),
        (r"(# {(#)}^\top)", lambda a, b: a * b.T, "vv"),
        (r"(#\cdot #)", lambda c, a: c * a, "nm"),
    ],
}
# For each random symbol: its law, and the mean of a function under it.
_LAWS = {
    "K": (
        r"K\sim\operatorname{Bin}(3,p)",
        lambda f, env: o.plus(
            *(f(mp.mpf(k)) * mp.binomial(3, k) * env["p"] ** k * (1 - env["p"]) ** (3 - k) for k in range(4))
        ),
    ),
    "N": (
        r"N\sim\operatorname{Poisson}(2)",
        lambda f, _: o.series(lambda k: f(k) * 2**k / mp.factorial(k), 0) / mp.e**2,
    ),
    "U": (r"U\sim\operatorname{Unif}(-1,2)", lambda f, _: o.integral(f, -1, 2) / 3),
    "Z": (r"Z\sim\mathcal N(1,1/4)", lambda f, _: _faded(lambda t: f(t) * mp.npdf(t, 1, 0.5), -3.5, 5.5)),
}


_GATHERING, _LOCAL = ("long", "series", "integral", "sup"), ("derivative", "limit")
_BOUND = dict(zip((*_GATHERING, *_LOCAL), "kkttxs", strict=True))


def _faded(function, low, high):
    if max(abs(function(mp.mpf(end))) for end in (low, high)) > 1e-11:
        raise o.Unsure
    return o.integral(function, low, high)


class _Grammar:
    """Draws the parts of one statement, and gathers its definitions."""

    def __init__(self, draw):
        self.draw, self.definitions = draw, {}

    def pick(self, options):
        return options[self.draw(st.integers(0, len(options) - 1))]

    def term(self, depth, bound=""):
        """The symbols `bound` are drawn more often than the free ones, the innermost most of all."""
        if depth == 0:
            name = self.pick([*bound[-1:] * 3, *bound * 2, "x", "y", "p", "n", "", "", ""])
            return symbol(name) if name else numeral(self.pick(_NUMBERS))
        way = self.pick(("leaf", *("binary",) * 5, *("unary",) * 3, "sign", "linear", "binder", "definition"))
        part = partial(self.term, depth - 1, bound)
        if way == "unary":
            return made(*self.pick(_UNARY), part())
        if way == "binary":
            return made(*self.pick(_BINARY), part(), part())
        if way == "sign":
            index = self.pick([name for name in bound if name in "jkKN"] or ["n"])
            return made("{#}^{#}", o.power, numeral(self.pick(_NUMBERS)), symbol(index))
        if way == "linear":
            return self.linear("n", depth, bound)
        if way == "binder":
            return self.finite(depth - 1, bound)
        return self.defined(depth - 1, bound) if way == "definition" else self.term(0, bound)

    def linear(self, kind, depth, bound):
        if depth <= 0 and kind != "n":
            return symbol(self.pick("uv" if kind == "v" else "AB"))
        template, function, kinds = self.pick(_LINEAR[kind])
        inner = [self.term(0, bound) if k == "n" else self.linear(k, depth - self.pick((1, 2)), bound) for k in kinds]
        return made(template, function, *inner)

    def finite(self, depth, bound):
        """Brute force is exact for these, so they may stand anywhere."""
        if self.pick((False, False, True)) and not set(bound) & set(_LAWS):
            return self.mean("K", depth, bound)
        if "j" in bound:
            return self.term(0, bound)
        body = self.term(depth, bound + "j")
        template, gather = self.pick(
            [
                (r"\sum_{j=0}^{n}", lambda terms: o.plus(*terms)),
                (r"\prod_{j=0}^{n}", mp.fprod),
                (r"\max_{0\le j\le {n}}", max),
            ]
        )
        return binding(
            rf"\left({template}(#)\right)",
            lambda f, env: gather([f(mp.mpf(j)) for j in range(int(env["n"]) + 1)]),
            "j",
            body,
        )

    def mean(self, name, depth, bound=""):
        body = made(*self.pick(_BINARY), self.term(max(depth - 1, 0), bound + name), symbol(name))
        if self.pick((False, False, True)):
            relation, level = self.pick(RELATIONS), self.term(0, bound)
            body = made(rf"#{relation} #", partial(_indicator, relation), body, level)
            return binding(r"\mathbb P(#)", _LAWS[name][1], name, body, rough=name != "K")
        return binding(r"\mathbb E[#]", _LAWS[name][1], name, body, rough=name != "K")

    def defined(self, depth, bound):
        """A definition is computed where it is used, so it follows whatever moves its symbols."""
        name = self.pick("cf")
        if name not in self.definitions:
            self.definitions[name] = None
            body = self.term(depth, "r" * (name == "f"))
            self.definitions[name] = (
                body if name == "c" or "r" in body.symbols else made(*_BINARY[0], body, symbol("r"))
            )
        if (body := self.definitions[name]) is None:
            return self.term(0, bound)
        if name == "c":
            return Formula("c", body.compute, body.symbols)
        argument = self.term(depth, bound)
        compute = lambda env: body.compute({**env, "r": argument.compute(env)})  # noqa: E731
        return Formula(f"f({argument.latex})", compute, body.symbols | argument.symbols)

    def side(self, depth):
        """A term, or one or two operations of calculus on one."""
        way = self.pick(("term", "term", "mean", *_GATHERING, *_LOCAL, "within", "around"))
        if way == "term":
            return self.term(depth + 1)
        if way == "mean":
            return self.mean(self.pick("NUZ"), depth)
        if way == "within":
            ways = [self.pick(_GATHERING), self.pick(_LOCAL)]
        else:
            ways = [self.pick(_LOCAL), self.pick(("long", "series"))] if way == "around" else [way]
        body = self.term(depth, "".join(_BOUND[way] for way in ways) * 2)
        for way in reversed(ways):
            body = self.calculus(way, body)
        return body

    def calculus(self, way, body):
        low = self.pick((0, 1, -2))
        template, function = {
            "long": (rf"\sum_{{k={low}}}^{{70}}(#)", lambda f, _: o.plus(*(f(mp.mpf(k)) for k in range(low, 71)))),
            "series": (rf"\sum_{{k={low}}}^\infty(3^{{-k}}\cdot #)", lambda f, _: o.series(lambda k: f(k) / 3**k, low)),
            "integral": (rf"\int_{{{low}}}^2(#)\,dt", lambda f, _: o.integral(f, low, 2)),
            "sup": (rf"\sup_{{t\in[{low},2]}}(#)", lambda f, _: o.highest(f, low, 2)),
            "derivative": (r"\frac{d}{dx}(#)", lambda f, env: o.slope(f, env["x"])),
            "limit": (rf"\lim_{{s\to{low}^+}}(#)", lambda f, _: o.limit(lambda h: f(low + h))),
        }[way]
        return binding(template, function, _BOUND[way], body, rough=way != "long" or body.rough, low=way == "sup")

    def values(self):
        numbers = partial(self.pick, _NUMBERS)
        values = {
            "x": numbers(),
            "y": numbers(),
            "p": Fraction(1, self.pick((2, 3))),
            "n": Fraction(self.pick((2, 1, 3))),
        }
        values |= {name: [[numbers()], [numbers()]] for name in "uv"}
        return values | {name: [[numbers(), numbers()], [numbers(), numbers()]] for name in "AB"}

    def case(self, left, relation, right):
        symbols = left.symbols | right.symbols
        symbols |= {"p"} if "K" in symbols else set()
        definitions = [f"{'f(r)' if name == 'f' else name}={body.latex}" for name, body in self.definitions.items()]
        laws = [law for name, (law, _) in _LAWS.items() if name in symbols]
        values = {name: value for name, value in self.values().items() if name in symbols}
        return Case(left, relation, right, (*laws, *definitions), values)


@dataclass(frozen=True)
class Case:
    """A relation, what its symbols stand for, and one instance: rationals, and arrays of them by rows."""

    left: Formula
    relation: str
    right: Formula
    meanings: tuple[str, ...]
    values: dict

    def __repr__(self):
        return " ;; ".join((self.statement, *self.pinned))

    @property
    def statement(self):
        return f"{self.left.latex}{self.relation} {self.right.latex}"

    @property
    def given(self):
        """The hypotheses, with the symbols left free."""
        return (*(_KINDS[name] for name in self.values), *self.meanings)

    @property
    def pinned(self):
        """The hypotheses that make it the instance."""

        def written(value):
            if isinstance(value, Fraction):
                return str(value)
            return r"\begin{pmatrix}" + r"\\ ".join("&".join(map(str, row)) for row in value) + r"\end{pmatrix}"

        return (*(f"{name}={written(value)}" for name, value in self.values.items()), *self.meanings)

    @property
    def environment(self):
        def converted(value):
            return real(value) if isinstance(value, Fraction) else mp.matrix([[*map(real, row)] for row in value])

        return {name: converted(value) for name, value in self.values.items()}


@st.composite
def cases(draw, depth=2):
    grammar = _Grammar(draw)
    return grammar.case(grammar.side(depth), grammar.pick(RELATIONS), grammar.term(1))


def _steps(a, b):
    """Pairs of terms that are often equal or ordered."""

    def unary(k, part):
        return made(*_UNARY[k], part)

    def binary(k, *parts):
        return made(*_BINARY[k], *parts)

    add, minus, times, over = (partial(binary, k) for k in range(4))
    size, square, root, exp, log, positive, floor = (partial(unary, k) for k in (1, 2, 4, 5, 6, 7, 8))
    one, two = numeral(Fraction(1)), numeral(Fraction(2))
    return [
        (a, a),
        (minus(a, a), numeral(Fraction(0))),
        (a, add(a, one)),
        (root(square(a)), a),
        (root(square(a)), size(a)),
        (square(root(a)), a),
        (times(over(a, b), b), a),
        (size(add(a, b)), add(size(a), size(b))),
        (times(two, times(a, b)), add(square(a), square(b))),
        (log(times(a, b)), add(log(a), log(b))),
        (exp(log(a)), a),
        (add(one, a), exp(a)),
        (root(times(a, b)), times(root(a), root(b))),
        (binary(8, square(a), b), binary(8, a, times(two, b))),
        (minus(positive(a), positive(unary(0, a))), a),
        (floor(add(a, b)), add(floor(a), floor(b))),
        (binary(9, a, b), add(a, b)),
    ]


@st.composite
def lemmas(draw):
    """A step on terms, or on both sides under one sum, mean or integral."""
    grammar = _Grammar(draw)
    name, template, function = grammar.pick(
        [
            *[("", "#", None)] * 3,
            ("j", r"\sum_{j=0}^{n}(#)", lambda f, env: o.plus(*(f(mp.mpf(j)) for j in range(int(env["n"]) + 1)))),
            ("t", r"\int_{-1}^2(#)\,dt", lambda f, _: o.integral(f, -1, 2)),
            *((name, r"\mathbb E[#]", _LAWS[name][1]) for name in "KU"),
        ]
    )
    sides = grammar.pick(_steps(grammar.term(grammar.pick((0, 1, 2)), name), grammar.term(grammar.pick((0, 1)), name)))
    if name:
        sides = [binding(template, function, name, side, rough=name in "tU") for side in sides]
    return grammar.case(sides[0], grammar.pick((r"\le", r"\le", "=", "=", r"\ge", "<")), sides[1])
