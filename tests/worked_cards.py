"""The card of a false statement, and a check of its arithmetic that starts from its text alone."""

import re
from contextlib import suppress

from checks.errors import ReadError
from checks.language.parser import parse
from checks.language.printer import latex
from checks.language.standalone import read_statement
from checks.language.tokens import tokenize
from checks.output.symbols import readable_prose
from checks.search.automatic import automatic_models
from checks.search.search import search
from checks.search.worked.example import AsWritten, work_out
from checks.values.evaluate import evaluate
from checks.values.numbers import Undefined, Unknown, ball, is_infinite, is_number, precision


def _stages(line):
    depth, start = 0, 0
    for token in tokenize(line):
        depth += (token.text in ("(", "[", "{", r"\{")) - (token.text in (")", "]", "}", r"\}"))
        if not depth and token.text in ("=", r"\approx"):
            yield line[start : token.start]
            start = token.end
    yield line[start:]


def _values(line):
    for stage in _stages(line):
        with suppress(ReadError, Unknown, Undefined), precision(256):
            if not (tree := parse(stage, {})).free and is_number(value := evaluate(tree, {})):
                yield ball(value)


def slips(steps):
    """The lines in which two stages that are all numbers differ by more than their rounding can explain."""
    for step in steps:
        for line in re.findall(r"\$([^$]+)\$", step["text"]) if step["role"] in ("then", "left", "right") else ():
            *earlier, last = list(_values(line)) or [None]
            for value in earlier:
                close = value == last if is_infinite(last) else abs(value - last) <= abs(last) * 0.01 + 1e-4
                yield from [line] * (not close)


def worked(formula, *given):
    statement = read_statement(formula, given)
    models = automatic_models(statement)
    witness = search(statement, models, effort="quick").witness or search(statement, models).witness
    model = next(model for model in models if model.name == witness["model"])
    steps = work_out(statement, model, witness, AsWritten(formula, [*given, *map(latex, statement.hypotheses)]))
    assert not list(slips(steps))
    return [f"{step['role']} {readable_prose(step['text'])}" for step in steps if step["role"] != "fails"]
