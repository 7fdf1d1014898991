r"""The one tree that is proved, searched, mutated and printed. Each operator has a record in `operators/`.

Leaves (the name or value is in `text`)
    num        a nonnegative rational: "16", "0.999" or "3/4"
    sym        a symbol, by its canonical name: "x", "\\delta_n", "\\mathcal F^*", "\\operatorname{range}"
    const      "pi", "e" or "inf"
    domain     "R", "N" (from 0) or "Z"
    dots       `\ldots` in a tuple that has no closed form
    slot       `@label;` in a catalogue's template, replaced by a formula of the document
    opaque     a term that can be delimited but not interpreted, which only `parser.readings` makes. Its text is its
               LaTeX, with `#1;`, `#2;` and so on for its arguments, which are the symbols in it

Arithmetic, on numbers, vectors, matrices, functions and sets alike
    add, mul   any number of arguments, in the order written; a - b is add(a, neg(b))
    neg, div, pow, and the functions of numbers in `operators/functions.py`
    indicator(relation); cases(value, condition, ..., [otherwise]), where the first condition that holds decides
    `e^x` is exp(x), `\log_b x` is a quotient of logarithms, and a root of degree n is the power 1/n, or oddroot(x, n)
    bigO(x), littleo(x), with the text "p" if in probability; Theta(x), Omega(x)

Linear algebra
    index(v, i), index(A, i, j), slice(v, first, last), order(v, k) (the k-th smallest component)
    subvector(v, S), columns(A, S), submatrix(A, S, T) for sets of indices; `v_{-i}` has S = complement(set(i))
    inner(u, v), transpose, pinv, det, tr, rank, vec, diag, kron, hadamard(A, B), expm(A), logm(A)
    eigenvalue(A, i) and singular(A, i) in falling order, or by `text` "max", "min"
    norm(v)    Euclidean, or by `text`: "F", "op", "2" (written out); norm(v, p) for any other p, const "inf" too
    nuclear(A), nonzeros(v); identity(), identity(n); ones and zeros with none, one or two dimensions
    matrix(tuple(...), ...) by rows, whose entries may be blocks; tuple(...)

Functions
    apply(f, arguments...)  a declared function, family, named norm or `\operatorname`
                            `\int f` without a differential is apply(`\int`, f), then a set or both limits if it has any
                            Its text is the number of arguments before a semicolon, if it has one
    prime(f, k)             the k-th derivative of a declared function
    gradient(f), hessian(f), jacobian(f), subdifferential(f), inverse(f), compose(f, g) are functions too
    derivative(body, x, k)  the k-th derivative of an expression in the free symbol x. In an array it is the gradient;
                            that of a vector in a vector has a row for each component of the body, by one convention

Binders: the first argument is a tuple of the bound symbols
    sum, prod, sup, inf, argmin, argmax, union, intersection, forall, exists (symbols, and(conditions...), body)
               `\sum_{i=1}^n` has the conditions le(1, i), le(i, n), and `\sum_i` has none, which means every
               index of what i subscripts, or every value in a support. `\max_i` and `\min_i` are sup and inf with the
               text "attained".
    array      of the same form, fills in the dots of a column, of a matrix (two symbols), or of a row (text "row")
    setof(symbols, and(conditions...)), lambda(symbols, body)
    integral(symbols, body), integral(symbols, body, set), integral(symbols, body, lower, upper)
    limit(symbols, body, point) with the text "", "+" or "-"

Probability
    prob(event), expect(x), var(x), cov(x, y), corr(x, y), entropy(x, ...), information(x, y). An event is a
               proposition: where one is wanted, the operations on sets become and, or, not, forall and exists
    given(term, conditions...) is their only argument if there is a bar, with a tuple for several terms. A condition
               is a proposition or a random term, and `X_1,\ldots,X_k` is slice(X, 1, k)
               An entropy may have the text "differential"
    under(expect(x), subscripts...) keeps the subscript of P, E, Var or Cov, unless that names all that is random
    lpnorm(x, p), esssup(x) (of the absolute value) and orlicz(x, 1 or 2) are norms of a random number
    law(parameters...) with the law's name as its text; pdf(law, x); kl(p, q), tv(p, q), hellinger(p, q)
    density(p, tuple(of...), tuple(given...), tuple(parameters...)) for `p(x,y\mid z;\theta)`
    sim(X, law) gives X its law, with the text "iid" or "ind" if that stands over the sign; X may be a `given`
    independent(X, Y, ...) is mutual, and a tuple in it is a group

Sets
    space(dimensions...), interval(a, b) with its brackets as text, set(elements...), card(S)
    cap, cup, setminus, complement, cartesian; `\{1,\ldots,n\}` is cap(Z, interval), and pow(S, n) is a Cartesian power

Propositions
    lt, le, gt, ge, eq, ne, in, notin, subset, supset, succ, succeq, prec, preceq, sim, to
    asymp, lesssim, gtrsim, propto, approx, eqlaw (equal in law), converges with the text "d", "p", "as" or "bounded"
    and, or, not, implies, iff; a chain a < b <= c is and(lt(a, b), le(b, c)) with the text "chain"
    maps(f, domain, codomain); property(tuple(subjects...), parameters...) with its words as text

Geometry, which `normal.py` makes out of suprema and set builders; templates write `\operatorname{ball}(R)` and so on
    ball(R)        the closed Euclidean ball about zero
    width(S, g)    the supremum of |<g, h>| over h in S;  support(S, g), the same without the absolute value
    project(S, y)  a point of S nearest to y
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Generic, TypeVar

ORDERS = frozenset({"lt", "le", "gt", "ge"})
MATRIX_ORDERS = frozenset({"succ", "succeq", "prec", "preceq"})
RELATIONS = ORDERS | MATRIX_ORDERS | {"eq", "ne", "in", "notin", "subset", "supset", "sim", "to", "asymp"}
RELATIONS |= {"lesssim", "gtrsim", "propto", "approx", "eqlaw", "converges"}
CONNECTIVES = frozenset({"and", "or", "not", "implies", "iff"})
BINDERS = frozenset({"sum", "prod", "sup", "inf", "forall", "exists", "setof", "lambda", "integral", "limit"})
BINDERS |= {"argmin", "argmax", "union", "intersection", "array"}
PROPOSITIONS = RELATIONS | CONNECTIVES | {"forall", "exists", "independent", "maps", "property"}
MIRRORED = {"lt": "gt", "le": "ge", "succ": "prec", "succeq": "preceq", "subset": "supset", "lesssim": "gtrsim"}
MIRRORED |= {right: left for left, right in MIRRORED.items()}


T = TypeVar("T")


class _once(Generic[T]):
    """As `cached_property`, without the lock that it takes up to Python 3.11."""

    def __init__(self, compute: Callable[[Node], T]) -> None:
        self.compute = compute

    def __get__(self, tree: Node, owner: type) -> T:
        value = tree.__dict__[self.compute.__name__] = self.compute(tree)
        return value


@dataclass(frozen=True)
class Node:
    """`span` is the range of characters that the node was read from. It takes no part in equality."""

    op: str
    args: tuple[Node, ...] = ()
    text: str = ""
    span: tuple[int, int] | None = field(default=None, compare=False)

    @_once
    def _hash(self) -> int:
        return hash((self.op, self.args, self.text))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if type(other) is not Node:
            return NotImplemented
        return self is other or (self.op == other.op and self.text == other.text and self.args == other.args)

    def __reduce__(self) -> tuple[type[Node], tuple[object, ...]]:
        """Without the cached hash, which another process would not share."""
        return Node, (self.op, self.args, self.text, self.span)

    def __repr__(self) -> str:
        if self.op in ("num", "sym"):
            return self.text
        return f"{self.op}{f'[{self.text}]' if self.text else ''}({', '.join(map(repr, self.args))})"

    def with_args(self, args: Iterable[Node]) -> Node:
        return Node(self.op, tuple(args), self.text, self.span)

    @_once
    def bound(self) -> tuple[str, ...]:
        return tuple(symbol.text for symbol in self.args[0].args) if self.op in BINDERS else ()

    @_once
    def free(self) -> frozenset[str]:
        """The names of the free symbols."""
        if self.op == "sym":
            return frozenset({self.text})
        inside = scoped(self)
        bound = frozenset(self.bound)
        return frozenset().union(*(arg.free - bound if k < inside else arg.free for k, arg in enumerate(self.args)))

    def walk(self) -> Iterator[Node]:
        pending = [self]
        while pending:
            yield (tree := pending.pop())
            pending += tree.args[::-1]


def scoped(tree: Node) -> int:
    """How many leading arguments see the bound symbols: the limits of an integral or a limit do not."""
    return 2 if tree.op in ("integral", "limit") else len(tree.args)


def node(op: str, *args: Node, text: str = "") -> Node:
    return Node(op, args, text)


def sym(name: str) -> Node:
    return Node("sym", text=name)


def num(value: int | Fraction) -> Node:
    return node("neg", num(-value)) if value < 0 else Node("num", text=str(value))


def conjuncts(tree: Node) -> list[Node]:
    """The links of a chain, or the parts of a conjunction at any depth."""
    return [part for arg in tree.args for part in conjuncts(arg)] if tree.op == "and" else [tree]


def conjunction(parts: Iterable[Node]) -> Node:
    flat = [link for part in parts for link in conjuncts(part)]
    return flat[0] if len(flat) == 1 else node("and", *flat)


def rewrite(tree: Node, rule: Callable[[Node], Node]) -> Node:
    """Apply `rule` to every node, from the leaves up."""
    return rule(tree.with_args(rewrite(arg, rule) for arg in tree.args) if tree.args else tree)


def replaced(tree: Node, old: Node, new: Node) -> Node:
    return new if tree == old else tree.with_args(replaced(arg, old, new) for arg in tree.args)


def substitute(tree: Node, values: Mapping[str, Node]) -> Node:
    """Replace free symbols at once, without capture. A lambda that lands on its arguments is applied to them."""
    values = {name: value for name, value in values.items() if name in tree.free}
    if not values:
        return tree
    if tree.op == "sym":
        return values[tree.text]
    if tree.op == "derivative" and tree.args[1].text in values:
        # The symbol names both the variable and the point, so differentiate first and substitute afterwards.
        body, variable, order = tree.args
        function = node("prime", node("lambda", node("tuple", variable), body), order)
        return substitute(node("apply", function, variable), values)
    inner = {name: value for name, value in values.items() if name not in tree.bound}
    taken = tree.free.union(tree.bound, *(value.free for value in inner.values()))
    for name in tree.bound:
        if any(name in value.free for value in inner.values()):
            fresh = name
            while fresh in taken:
                fresh += "'"
            taken |= {fresh}
            inner[name] = sym(fresh)
    result = tree.with_args(substitute(arg, inner if k < scoped(tree) else values) for k, arg in enumerate(tree.args))
    if result.op in ("apply", "index") and result.args[0].op == "lambda":
        function, *arguments = result.args
        return substitute(function.args[1], dict(zip(function.bound, arguments, strict=False)))
    return result


@lru_cache(maxsize=20_000)
def size(tree: Node) -> int:
    return sum(1 for part in tree.walk() if part.op not in ("tuple", "and"))


def unordered(tree: Node) -> str:
    """The same for terms that differ only in the order of their parts."""
    parts = [unordered(arg) for arg in tree.args]
    if tree.op == "pow" and tree.args[1] == num(1):
        return parts[0]
    return f"{tree.op}{tree.text}({sorted(parts) if tree.op in ('add', 'mul') else parts})"
