"""Functions of numbers. One with a `definition` needs nothing more than its record."""

from __future__ import annotations

from checks.language.operators.kinds import keeping_whole, rounding
from checks.language.operators.record import Operator
from checks.language.operators.writing import ATOM, POWER, PRODUCT, SUM, Printing, Written, absolute, between
from checks.language.tree import Node

_UNIT = r"-1\le x\le1"
_NO_POLE = r"x>0\lor x\notin\mathbb Z"
_DENSITY = r"\frac{\exp(-\frac12x^2)}{\sqrt{2\pi}}"


def _binomial(w: Printing, tree: Node) -> Written:
    return r"\binom{{{}}}{{{}}}".format(*(w.at(arg, SUM) for arg in tree.args)), ATOM


def _root(w: Printing, tree: Node) -> Written:
    return rf"\sqrt[{w.listed(tree.args[1:])}]{{{w.listed(tree.args[:1])}}}", ATOM


def _polygamma(w: Printing, tree: Node) -> Written:
    return rf"\psi^{{({w.listed(tree.args[:1])})}}({w.listed(tree.args[1:])})", ATOM


_PIECES = [
    Operator("abs", rule=keeping_whole, form=absolute, partials=(r"\frac x{|x|}",), library="fabs"),
    Operator("pos", rule=keeping_whole, form=between("(", ")_+")),
    Operator("min", rule=keeping_whole, form=between(r"\min(", ")"), arity=(2,)),
    Operator("max", rule=keeping_whole, form=between(r"\max(", ")"), arity=(2,)),
    Operator("floor", rule=rounding, form=between(r"\lfloor", r"\rfloor"), library="floor"),
    Operator("ceil", rule=rounding, form=between(r"\lceil", r"\rceil"), library="ceil"),
    Operator("mod", "mod", keeping_whole, arity=(2,), definition=r"x-y\lfloor x/y\rfloor"),
    Operator("sign", "sign sgn", rounding, library="sign"),
]

_ELEMENTARY = [
    Operator(
        "sqrt", form=between(r"\sqrt{", "}"), domain=r"x\ge0", partials=(r"\frac1{2\sqrt x}",), slope=1, library="sqrt"
    ),
    Operator("oddroot", form=_root, arity=(2,), definition=r"\operatorname{sign}(x)|x|^{1/y}"),
    Operator("exp", r"\exp", partials=(r"\exp(x)",), slope=1, library="exp"),
    Operator(
        "log", r"\log", form=between(r"\log(", ")", PRODUCT), domain="x>0", partials=("1/x",), slope=1, library="log"
    ),
    Operator("sin", r"\sin", partials=(r"\cos x",), inverse="arcsin", library="sin"),
    Operator("cos", r"\cos", partials=(r"-\sin x",), inverse="arccos", library="cos"),
    Operator("tan", r"\tan", domain=r"\cos x\ne0", partials=(r"\frac1{\cos^2x}",), inverse="arctan", library="tan"),
    Operator("cot", r"\cot", definition=r"\frac{\cos x}{\sin x}", library="cot"),
    Operator("sec", r"\sec", definition=r"\frac1{\cos x}", library="sec"),
    Operator("csc", r"\csc", definition=r"\frac1{\sin x}", library="csc"),
    Operator("arcsin", r"\arcsin", domain=_UNIT, partials=(r"\frac1{\sqrt{1-x^2}}",), slope=1, library="asin"),
    Operator("arccos", r"\arccos", domain=_UNIT, partials=(r"-\frac1{\sqrt{1-x^2}}",), slope=-1, library="acos"),
    Operator("arctan", r"\arctan", partials=(r"\frac1{1+x^2}",), slope=1, library="atan"),
    Operator("sinh", r"\sinh", partials=(r"\cosh x",), inverse="arcsinh", slope=1, library="sinh"),
    Operator("cosh", r"\cosh", partials=(r"\sinh x",), inverse="arccosh", library="cosh"),
    Operator("tanh", r"\tanh", partials=(r"\frac1{\cosh^2x}",), inverse="arctanh", slope=1, library="tanh"),
    Operator("coth", r"\coth", definition=r"\frac1{\tanh x}", library="coth"),
    Operator("sech", "sech", definition=r"\frac1{\cosh x}", library="sech"),
    Operator("arcsinh", "arcsinh arsinh asinh", definition=r"\log(x+\sqrt{x^2+1})", slope=1, library="asinh"),
    Operator(
        "arccosh", "arccosh arcosh acosh", domain=r"x\ge1", definition=r"\log(x+\sqrt{x^2-1})", slope=1, library="acosh"
    ),
    Operator("arctanh", "arctanh artanh atanh", definition=r"\frac12\log\frac{1+x}{1-x}", slope=1, library="atanh"),
    Operator("logit", "logit", definition=r"\log\frac x{1-x}", inverse="sigmoid", slope=1),
    Operator("sigmoid", "sigmoid expit", definition=r"\frac1{1+\exp(-x)}", inverse="logit", slope=1, library="sigmoid"),
    Operator("softplus", "softplus", definition=r"\log(1+\exp(x))", slope=1),
    Operator("relu", "ReLU relu", definition=r"\max(x,0)"),
]

_SPECIAL = [
    Operator(
        "factorial",
        rule=keeping_whole,
        form=lambda w, tree: (w.at(tree.args[0], ATOM) + "!", POWER),
        domain=r"x>-1\lor x\notin\mathbb Z",
        library="factorial",
    ),
    Operator(
        "doublefactorial",
        rule=keeping_whole,
        form=lambda w, tree: (w.at(tree.args[0], ATOM) + "!!", POWER),
        domain=r"x\in\mathbb Z\land x\ge-1",
        definition=r"""\begin{cases}2^{x/2}(x/2)!&x=2\lfloor x/2\rfloor\\
            \frac{(x+1)!}{2^{(x+1)/2}((x+1)/2)!}&\text{otherwise}\end{cases}""",
        library="fac2",
    ),
    Operator("binom", rule=keeping_whole, form=_binomial, arity=(2,), library="binomial"),
    Operator("gamma", r"\Gamma", domain=_NO_POLE, partials=(r"\Gamma(x)\psi(x)",), library="gamma"),
    Operator("digamma", r"\psi digamma", domain=_NO_POLE, partials=(r"\psi^{(1)}(x)",), library="digamma"),
    Operator(
        "polygamma",
        form=_polygamma,
        arity=(2,),
        domain=r"x\in\mathbb N\land(y>0\lor y\notin\mathbb Z)",
        partials=("", r"\psi^{(x+1)}(y)"),
        library="polygamma",
    ),
    Operator(
        "gamma_above",
        r"\Gamma",
        arity=(2,),
        domain=r"x>0\land y\ge0",
        partials=("", r"-y^{x-1}\exp(-y)"),
        library="gammainc",
    ),
    Operator("gamma_below", r"\gamma", arity=(2,), definition=r"\Gamma(x)-\Gamma(x,y)"),
    Operator("beta", "B", arity=(2,), definition=r"\frac{\Gamma(x)\Gamma(y)}{\Gamma(x+y)}", library="beta"),
    Operator(
        "beta_below",
        "B",
        arity=(3,),
        domain=r"0\le x\le1\land y>0\land z>0",
        partials=(r"x^{y-1}(1-x)^{z-1}", "", ""),
    ),
    Operator("zeta", r"\zeta", domain="x>1", slope=-1, library="zeta"),
    Operator("Phi", r"\Phi", partials=(_DENSITY,), inverse="probit", slope=1, library="ncdf"),
    Operator(
        "probit",
        "probit",
        domain="0<x<1",
        partials=(r"\sqrt{2\pi}\exp(\frac12\operatorname{probit}(x)^2)",),
        inverse="Phi",
        slope=1,
    ),
    Operator("erf", "erf", definition=r"2\Phi(\sqrt2x)-1", inverse="erfinv", slope=1, library="erf"),
    Operator("erfc", "erfc", definition=r"2\Phi(-\sqrt2x)", slope=-1, library="erfc"),
    Operator("erfinv", "erfinv", definition=r"\frac{\Phi^{-1}(\frac{x+1}2)}{\sqrt2}", slope=1, library="erfinv"),
]

RECORDS = [*_PIECES, *_ELEMENTARY, *_SPECIAL]
