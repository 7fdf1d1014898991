"""What a statement shows of its arbitrary sets: which of them meet, and what their members are."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from checks.language.notation import REAL, Type
from checks.language.statement import Statement
from checks.language.tree import Node, conjuncts, node
from checks.language.typecheck import known_type, member_type

_SELECTIONS = {"subvector": (0,), "columns": (1,), "submatrix": (0, 1)}
_JOINING = frozenset({"subset", "supset", "eq", "ne", "cup", "cap", "setminus", "add"})


@dataclass
class Kin:
    """Sets that a statement joins, with what it shows of their members.

    `ambient` is a written set that holds them. Their members are indices if they have an `extent`.
    """

    names: list[str]
    member: Type = REAL
    arguments: list[Type] = field(default_factory=lambda: [REAL])
    ambient: Node | None = None
    extent: Node | None = None
    indices: bool = False


def _is_set(tree: Node, statement: Statement) -> bool:
    return (known_type(tree, statement.notation) or REAL).kind == "set"


def _shape_at(tree: Node, axis: int, statement: Statement) -> Node | None:
    shape = (known_type(tree, statement.notation) or REAL).shape
    return shape[axis] if axis < len(shape) else None


def _learn(kin: Kin, part: Node, parts: Sequence[Node], statement: Statement) -> None:
    about = [not arg.free.isdisjoint(kin.names) for arg in part.args]
    if part.op in _SELECTIONS:
        for axis, ours in zip(_SELECTIONS[part.op], about[1:], strict=True):
            kin.indices |= ours
            kin.extent = kin.extent or (_shape_at(part.args[0], axis, statement) if ours else None)
    elif part.op == "subset" and about == [False, True] and part.args[0].op == "supp":
        kin.indices, kin.extent = True, kin.extent or _shape_at(part.args[0].args[0], 0, statement)
    elif part.op in ("in", "notin") and about[1]:
        subject = part.args[0]
        if (kind := known_type(subject, statement.notation) or REAL).kind != "real" and kin.member == REAL:
            kin.member = REAL if kind.kind == "integer" else Type(kind.kind, kind.shape)
        for use in (use for use in parts if use.op in ("index", "apply") and subject.op == "sym"):
            if use.op == "index" and subject in use.args[1:]:
                axis = use.args[1:].index(subject)
                kin.indices, kin.extent = True, kin.extent or _shape_at(use.args[0], axis, statement)
            elif use.op == "apply" and use.args[0] == subject:
                kin.arguments = [known_type(each, statement.notation) or REAL for each in use.args[1:]]


def hypotheses_of(statement: Statement) -> list[Node]:
    """With those that go unsaid: a symbol that a function is applied to lies in its domain."""
    links = [link for hypothesis in statement.hypotheses for link in conjuncts(hypothesis)]
    domains = {link.args[0]: link.args[1] for link in links if link.op == "maps" and link.args[1].op == "sym"}
    calls = [part.args for tree in (statement.conclusion, *links) for part in tree.walk() if part.op == "apply"]
    unsaid = [
        node("in", x, domains[f])
        for f, x, *others in (call for call in calls if call[1:])
        if f in domains and not others
    ]
    return [*links, *(link for link in unsaid if link.args[0].op == "sym" and link.args[0].text in statement.free)]


def kins(statement: Statement, names: list[str]) -> Iterator[Kin]:
    links = hypotheses_of(statement)
    parts = [part for tree in (statement.conclusion, *links) for part in tree.walk()]
    groups = [{name} for name in names]
    joins = [part.free for part in parts if part.op in _JOINING and all(_is_set(arg, statement) for arg in part.args)]
    for joined in joins:
        groups = [*(g for g in groups if not g & joined), set().union(*(g for g in groups if g & joined))]
    for group in sorted(map(sorted, filter(None, groups))):
        kin = Kin(group, next((kind for name in group if (kind := statement.notation[name].item)), REAL))
        for link in links:
            if link.op == "subset" and link.args[0].text in group and link.args[1].free.isdisjoint(names):
                kin.ambient = link.args[1]
                kin.member = member_type(kin.ambient) or kin.member
        match kin.ambient:
            case Node("cap", (Node("domain"), Node("interval", (Node("num", text="1"), extent)))):
                kin.indices, kin.extent, kin.member = True, extent, REAL
        kin.member = REAL if kin.member.kind == "integer" else kin.member
        for part in parts:
            _learn(kin, part, parts, statement)
        yield kin
