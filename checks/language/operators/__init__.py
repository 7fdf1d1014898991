"""A record for each operator. Every module here that has a list `RECORDS` adds its operators to the language."""

from importlib import import_module
from pkgutil import iter_modules

from checks.language.operators.record import Operator

OPERATORS: dict[str, Operator] = {
    record.op: record
    for module in iter_modules(__path__)
    for record in vars(import_module(f"{__name__}.{module.name}")).get("RECORDS", ())
}
