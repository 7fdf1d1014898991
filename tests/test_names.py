"""One name for one class, so that a search for it finds one thing."""

import ast
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent
# Both classes of each of these names are public, and programs import them.
PUBLIC_TWICE = {"Bracket", "Scope"}


def test_no_two_classes_share_a_name():
    modules = (
        ast.parse(path.read_text("utf-8")) for top in ("checks", "theorems") for path in (ROOT / top).rglob("*.py")
    )
    counts = Counter(each.name for module in modules for each in module.body if isinstance(each, ast.ClassDef))
    assert {name for name, count in counts.items() if count > 1} == PUBLIC_TWICE
