# fmt: off
# ruff: noqa: I001, RUF022
from .api import check, claim
from .catalogue.claims import Catalogue, Claim, Define, Modelled, NamedClass, Ours, Scope, Show, Take, Unstated, Use
from .errors import InputError
from .language.normal import normalise
from .language.notation import BOOLEAN, INTEGER, MATRIX, REAL, SET, Type, VECTOR, family, function
from .language.parser import parse
from .language.tree import Node, ORDERS, conjuncts, node, sym
from .output.html.figures import Figure, Plot, Series
from .output.html.subject import Subject
from .proof.citing.library import GENERAL_FACTS
from .results import Entry, Finding, Result
from .search.model import Model, Point
from .search.showing import polynomial, typeset, written
from .search.spaces import Choice, Entries, Integer, Near, Positive, Ratio, Real, Scale, Several, Space, Whole, rounded
from .search.trial import GRANTED
from .values.arrays.linear import (
    Array, Numeric, add, array, as_array, as_matrix, as_number, as_numeric, as_square, entries, identity, inner,
    inverse, is_array, norm, rank, squared_norm, subtract, trace,
)
from .values.calculus.piecewise import crossings
from .values.evaluate import Environment, Value, evaluate, evaluate_number, multiply, relate
from .values.functions import absolute, ceil, exp, floor, log, pi, power, sqrt
from .values.judgement import Judgement, every, judgement, order, some
from .values.numbers import (
    Arithmetic, Bracket, EQUAL, GREATER, HALF, INFINITY, LESS, Number, ONE, Undefined, Unknown, Unsupported, Varying,
    ZERO, at_most, ball, between, bounds, compare, is_exact, is_germ, is_infinite, is_number, is_scalar, is_whole,
    is_zero, maximum, midpoint, minimum, rational, reciprocal, whole,
)
from .values.probability.chance import law_key
from .values.probability.chi import Chi, normal_tail
from .values.probability.quantities import (
    Constant, Event, Gaussian, Law, Quantity, RandomVector, Translated, VectorByLaw, mean_of, moment_from_mean,
)
from .values.probability.sampling import SampledLaw, searching
from .values.protocols import Qualified, as_function, of_kind, required
from .values.sets import EuclideanBall, Finite, Intersection, Region, Written, member
from .values.terms import Variable, at, expand, step

__all__ = [
    "Arithmetic", "Array", "BOOLEAN", "Bracket", "Catalogue", "Chi", "Choice", "Claim", "Constant", "Define", "EQUAL",
    "Entries", "Entry", "Environment", "EuclideanBall", "Event", "Figure", "Finding", "Finite", "GENERAL_FACTS",
    "GRANTED", "GREATER", "Gaussian", "HALF", "INFINITY", "INTEGER", "InputError", "Integer", "Intersection",
    "Judgement", "LESS", "Law", "MATRIX", "Model", "Modelled", "NamedClass", "Near", "Node", "Number", "Numeric", "ONE",
    "ORDERS", "Ours", "Plot", "Point", "Positive", "Qualified", "Quantity", "REAL", "RandomVector", "Ratio", "Real",
    "Region", "Result", "SET", "SampledLaw", "Scale", "Scope", "Series", "Several", "Show", "Space", "Subject", "Take",
    "Translated", "Type", "Undefined", "Unknown", "Unstated", "Unsupported", "Use", "VECTOR", "Value", "Variable",
    "Varying", "VectorByLaw", "Whole", "Written", "ZERO", "absolute", "add", "array", "as_array", "as_function",
    "as_matrix", "as_number", "as_numeric", "as_square", "at", "at_most", "ball", "between", "bounds", "ceil", "check",
    "claim", "compare", "conjuncts", "crossings", "entries", "evaluate", "evaluate_number", "every", "exp", "expand",
    "family", "floor", "function", "identity", "inner", "inverse", "is_array", "is_exact", "is_germ", "is_infinite",
    "is_number", "is_scalar", "is_whole", "is_zero", "judgement", "law_key", "log", "maximum", "mean_of", "member",
    "midpoint", "minimum", "moment_from_mean", "multiply", "node", "norm", "normal_tail", "normalise", "of_kind",
    "order", "parse", "pi", "polynomial", "power", "rank", "rational", "reciprocal", "relate", "required", "rounded",
    "searching", "some", "sqrt", "squared_norm", "step", "subtract", "sym", "trace", "typeset", "whole", "written",
]
