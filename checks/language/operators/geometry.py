"""What is measured on sets, and the set of places at which a vector is not zero."""

from checks.language.notation import REAL, SET
from checks.language.operators.kinds import taking
from checks.language.operators.record import Operator

RECORDS = [
    Operator("conv", "conv Conv", taking(("set",), "a set", SET)),
    Operator("diam", "diam Diam", taking(("set",), "a set", REAL)),
    Operator("supp", "supp Supp", taking(("vector",), "a vector", SET)),
]
