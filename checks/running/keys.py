"""A task's key: a digest of its value and of the code that runs it. Tasks with one key have one outcome."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import Any

from checks.language.notation import Type
from checks.language.tree import RELATIONS, Node
from checks.running import fingerprints
from checks.running.tasks import Problem, Prove, Task

_PLAIN = frozenset({str, int, bool})


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class _Speller:
    """Spells values out without ambiguity. Statements share most of their parts, and each is spelled once.

    A witness says where in the formula its relation stands, so `spans` count for a search, though not for a proof.
    """

    def __init__(self, *, spans: bool) -> None:
        self.spans = spans
        # Holding the value keeps its id from being used again.
        self.known: dict[int, tuple[Any, str]] = {}
        self.types: dict[Type, str] = {}

    def tree(self, tree: Node) -> str:
        span = tree.span if self.spans and tree.op in RELATIONS else ""
        return f"{tree.op}{tree.text!r}{span}[{''.join(map(self.tree, tree.args))}]"

    def spell(self, value: Any) -> str:
        if value is None or type(value) in _PLAIN:
            return repr(value)
        if type(value) is Type:
            # Statements that come from the cache have equal types, but share none.
            return self.types.get(value) or self.types.setdefault(value, self._afresh(value))
        if id(value) not in self.known:
            self.known[id(value)] = value, self._afresh(value)
        return self.known[id(value)][1]

    def _afresh(self, value: Any) -> str:
        if isinstance(value, Node):
            return self.tree(value)
        if isinstance(value, tuple | list):
            return f"[{','.join(map(self.spell, value))}]"
        if isinstance(value, set | frozenset):
            return f"{{{','.join(sorted(map(self.spell, value)))}}}"
        if isinstance(value, Mapping):
            return f"{{{','.join(sorted(f'{key!r}:{self.spell(item)}' for key, item in value.items()))}}}"
        if not is_dataclass(value):
            return repr(value)
        parts = {each.name: getattr(value, each.name) for each in fields(value)}
        if isinstance(value, Problem) and value.catalogue:
            parts["catalogue"] = fingerprints.of_catalogue(value.catalogue)
        return _digest(f"{type(value).__qualname__}({','.join(map(self.spell, parts.values()))})")


def keys(tasks: Sequence[Task]) -> list[str]:
    placed, plain = _Speller(spans=True), _Speller(spans=False)
    spelled = ((plain if isinstance(task, Prove) else placed).spell(task) for task in tasks)
    return [_digest(fingerprints.of_engine() + text) for text in spelled]
