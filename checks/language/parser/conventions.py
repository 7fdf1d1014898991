"""What a name means by convention if it has no meaning of its own: constants, identities and means."""

from __future__ import annotations

from checks.language import names
from checks.language.names import Name
from checks.language.parser.cursor import Cursor
from checks.language.parser.dots import from_one
from checks.language.tree import Node, sym

_IDENTITIES = ("I", r"\mathbf I")


def plain_letter(c: Cursor, letter: str, first: int) -> Node:
    if letter in _IDENTITIES:
        return c.make("identity", first)
    if letter == r"\pi" or (letter == "e" and (c.peek() == "^" or _is_eulers(c, first))):
        return c.make("const", first, text=letter.lstrip("\\"))
    return c.symbol(letter, first)


def _is_eulers(c: Cursor, first: int) -> bool:
    """Whether an e with no exponent is the constant. In notes it is as often an error or a vector."""
    return (c.lenient and c.texts[first - 1] in ("'", r"\top")) == bool(c.prefer("e"))


def usual_meaning(c: Cursor, name: Name, first: int) -> Node | None:
    """What a letter with a subscript means by convention."""
    words = c.words(name.lowered)
    if c.known(name.stem):
        return None
    if name.stem in _IDENTITIES and not any(map(names.is_word, words)) and words != ["0"]:
        size, *others = map(c.value, c.cut(name.lowered, r"\times"))
        if c.type(size).kind == "boolean":
            return c.make("indicator", first, size)
        return c.make("identity", first, size) if others in ([], [size]) else None
    pair = [word for word in words if word != ","]
    if name.stem == r"\delta" and len(pair) == 2 and set(pair) <= set("ijkl"):
        return c.make("indicator", first, c.make("eq", first, *(c.symbol(word, first) for word in pair)))
    if name.stem == "J" and c.is_name(name.lowered) and c.type(mapping := sym(names.join(words))).kind == "function":
        return c.make("jacobian", first, c.symbol(mapping.text, first))
    if name.stem in ("e", r"\mathbf e") and len(words) == 1 and (length := _basis_size(c, name, first)):
        index = c.fresh(first, "klm")
        entry = c.make("index", first, c.make("identity", first, length), index, c.value(name.lowered))
        return c.make("array", first, *from_one(c, index, length, entry, first))
    vector = name.stem.removeprefix(r"\overline").strip()
    counted = not any(word in (*"ij0", r"\cdot", ",") or names.is_word(word) for word in words)
    if vector != name.stem and counted and c.type(sym(vector)).kind == "vector":
        return _mean(c, c.symbol(vector, first), c.value(name.lowered), first)
    return None


def _basis_size(c: Cursor, name: Name, first: int) -> Node | None:
    """The length of `e_i` as a unit vector: the only size in sight, if it is transposed or follows a matrix."""
    transposed = any(
        c.texts[each.end : each.end + 2] == ["^", r"\top"] for each in c.mentions[name.stem] if each.subscript
    )
    sizes = {side for word in c.texts if word in c.notation for side in c.notation[word].shape}
    multiplied = first and c.type(sym(c.texts[first - 1])).kind == "matrix"
    return sizes.pop() if len(sizes) == 1 and (transposed or multiplied) and not c.lenient else None


def named_quantity(c: Cursor) -> Node | None:
    r"""`\bar\Phi(t)`, the correlation `\rho(X,Y)` or the condition number `\kappa(A)`, if one stands at the cursor."""
    first, text = c.at, c.peek() + c.peek(1) * (c.peek() == r"\overline")
    ahead = 1 + (c.peek() == r"\overline")
    if text not in (r"\overline\Phi", r"\rho", r"\kappa") or c.known(text) or c.peek(ahead) != "(":
        return None
    parts = c.cut(c.inside(ahead), ",")
    capitals = all(names.is_capital(c.texts[start]) and c.is_name((start, end)) for start, end in parts)
    letter = c.texts[parts[0][0]]
    matrix = c.type(sym(letter)).kind == "matrix" or (letter in ("A", "B", "M", r"\Sigma") and not c.known(letter))
    fits = {r"\rho": len(parts) == 2 and capitals and not matrix, r"\kappa": len(parts) == 1 and capitals and matrix}
    if not fits.get(text, len(parts) == 1) or c.prefer((text, "usual")):
        return None
    c.at = parts[-1][1] + 1
    values = [c.value(part) for part in parts]
    if text == r"\kappa":
        return c.make("div", first, *(c.make("singular", first, *values, text=end) for end in ("max", "min")))
    return c.make("corr", first, *values) if text == r"\rho" else c.make("Phi", first, c.make("neg", first, *values))


def accented_formula(c: Cursor, name: Name, first: int) -> Node:
    r"""`\overline{xy}` is the mean over the components. Under another accent, a formula is a name."""
    inner = first + 2, c.paired[first + 1]
    if c.texts[first] == r"\overline" and not c.is_name(inner) and name.whole == name.stem:
        body = c.value(inner)
        shapes = {kind.shape for each in body.free if (kind := c.type(sym(each))).kind == "vector"}
        if len(shapes) != 1 or not (shape := shapes.pop()):
            c.fail("a bar over a formula is read as a mean over vectors of one stated length", first, c.at)
        return _mean(c, body, shape[0], first)
    if any(word in c.context.bound for word in c.words((first, c.at))):
        c.fail("an accent over a formula cannot be read", first, c.at)
    return c.symbol(name.whole, first)


def _mean(c: Cursor, body: Node, size: Node, first: int) -> Node:
    index = c.fresh(first)

    def entry(tree: Node) -> Node:
        if tree.op in ("sum", "index", "norm", "inner", "transpose"):
            c.fail("a bar over this formula is unclear; write out the mean", first, c.at)
        if tree.op == "sym" and c.type(tree).kind == "vector":
            return c.make("index", first, tree, index)
        return c.make(tree.op, first, *map(entry, tree.args), text=tree.text)

    total = c.make("sum", first, *from_one(c, index, size, entry(body), first))
    return c.make("div", first, total, c.make(size.op, first, *size.args, text=size.text))
