"""The formulas that a description asserts of its subjects."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, groupby, pairwise

from checks.errors import ReadError
from checks.language import names
from checks.language.closing.domains import is_everywhere
from checks.language.definitions import AT_A_POINT
from checks.language.notation import REAL, SET, Notation, Type, function
from checks.language.parser import parse
from checks.language.phrases import Description, Trait
from checks.language.subjects import is_formula, items
from checks.language.tree import ORDERS, Node, conjuncts, node, num, substitute, sym
from checks.language.typecheck import type_of
from checks.language.vocabulary.functions import MODULUS
from checks.language.vocabulary.structures import WITHIN
from checks.language.vocabulary.word import Word

_I, _J = sym("i"), sym("j")
# By the name of a property, and the number of its subject and parameters.
_ON_VALUES = {("positive", 1): "f(v)>0", ("nonnegative", 1): r"f(v)\ge0", ("bounded", 2): r"|f(v)|\le c"}


def meaning(latex: str, description: Description | None, notation: Notation) -> Iterator[Node]:
    """`latex` is a list of terms, or a relation about them. With no description it is a plain formula."""
    if description is None or is_formula(latex):
        yield (stated := parse(latex, notation))
        subjects = list(dict.fromkeys(_about(stated)))
    else:
        subjects = _listed(latex, notation)
    if description is None:
        return
    if unknown := description.unknown:
        raise ReadError(f"the property `{unknown[0]}` is not known; state what it means as a formula")
    since, later = list[Node](), False
    for trait in description.traits:
        said = list(_asserted(trait, subjects, notation))
        if trait.words[0].name != "on":
            since += said
            continue
        if not said or is_everywhere(said[0].args[1]):
            continue
        # In "continuous on [a,b] and differentiable on (a,b)", the second set is for the derivatives alone.
        slopes = later and all(each.text.endswith("differentiable") for each in since)
        yield from (_confined(each, said[0].args[1]) for each in since)
        yield from (replace(each, text="differentiable on") if slopes else each for each in said)
        since, later = [], True
    yield from since


def _confined(said: Node, region: Node) -> Node:
    """A bound on the values of a function can be stated on a set exactly. Other properties hold everywhere."""
    if said.op != "property" or region.op != "interval" or not (formula := _ON_VALUES.get((said.text, len(said.args)))):
        return said
    template = parse(rf"\forall v\in D:{formula}", {"f": function(), "D": SET})
    return substitute(template, {"f": said.args[0].args[0], "c": said.args[-1], "D": region})


def _about(relation: Node) -> Iterator[Node]:
    """The terms that a relation introduces: the first in each link that is no number. Those of a list make one."""
    for link in conjuncts(relation):
        if link.op != "forall":
            yield from [side for side in link.args if side.free][:1]
            continue
        for term in _about(link.args[2]):
            ends = [each.args for each in link.args[1].args if each.op == "le"]
            if term.op not in ("index", "apply") or term.args[1:] != link.args[0].args:
                yield term
            elif term.op == "apply" and [end for pair in ends for end in pair][1:3] == [term.args[1]] * 2:
                yield node("slice", term.args[0], ends[0][0], ends[1][1])
            else:
                yield term.with_args((term.args[0], _I)) if len(term.args) == 2 else term


def _listed(latex: str, notation: Notation) -> list[Node]:
    r"""`X_1,\ldots,X_n` is one subject: the slice of X from 1 to n."""
    terms = [parse(item, notation) for item in items(latex)]
    if all(term.op != "dots" for term in terms):
        return terms
    found: list[Node] = []
    named = [term for term in terms if term.op != "dots"]
    for array, members in groupby(named, lambda term: term.args[0] if term.op in ("index", "apply") else None):
        run = list(members)
        if array is None:
            found += run
        elif run[0].op == "apply" and (terms[-1].op == "dots" or len(run[0].args) > 2):
            found.append(node("apply", array, _I))
        else:
            last = _size(array, notation) if terms[-1].op == "dots" else run[-1].args[1]
            found.append(node("slice", array, run[0].args[1], last))
    if all(term.op not in ("slice", "apply") for term in found):
        raise ReadError(r"a list with dots is read in the form X_1,\ldots,X_n")
    return found


def _size(array: Node, notation: Notation) -> Node:
    return (*type_of(array, notation).shape, sym("n"))[0]


def _is_of_family(subject: Node, notation: Notation) -> bool:
    return subject.op == "slice" and type_of(subject.args[0], notation).kind in ("family", "function")


def _general(subject: Node, notation: Notation) -> Node:
    """A list of vectors or of functions goes by its general term."""
    return node("apply", subject.args[0], _I) if _is_of_family(subject, notation) else subject


def _member_kind(subject: Node, notation: Notation) -> Type:
    if subject.op in ("slice", "index"):
        whole = type_of(subject.args[0], notation)
        return replace(whole.item or REAL, random=whole.random)
    return type_of(subject, notation)


def parameters_of(trait: Trait) -> Sequence[str]:
    """A Hölder exponent and its constant may come as a pair, in which a capital is the constant."""
    if trait.words[0].means != MODULUS or trait.parameters[1:]:
        return trait.parameters
    pair = items(re.sub(r"^(\\left)?\(|(\\right)?\)$", "", trait.parameters[0]))
    if len(pair) != 2:
        raise ReadError(r"a Hölder function needs its constant, as in f\text{ is }(\alpha,L)\text{-Hölder}")
    return sorted(pair, key=names.is_capital)


def _asserted(trait: Trait, subjects: Sequence[Node], notation: Notation) -> Iterator[Node]:
    word = trait.word(_member_kind(subjects[0], notation) if subjects else None)
    if word.joint:
        members = [_as_run(_general(subject, notation), notation) for subject in subjects]
        for text in trait.parameters:
            if not word.name.startswith("with "):
                members.append(parse(text, notation))
            elif is_formula(text):
                yield (stated := parse(text, notation))
                members += dict.fromkeys(_as_run(each, notation) for each in _about(stated))
            else:
                members += _listed(text, notation)
        yield node("independent", *members) if word.name == "independent" else _property(word, members, [])
        return
    parameters = [parse(text, notation) for text in parameters_of(trait)]
    for k, parameter in enumerate(parameters):
        if parameter.op in ORDERS and parameter.args[0].op == "sym" and word.name != "on":  # "with parameter m>0"
            parameters[k] = parameter.args[0]
            yield parameter
    if word == WITHIN and parameters[0].op not in ("space", "interval", "domain", "tuple"):
        raise ReadError(f"`in` or `of` is read before a space or an interval, and not before `{trait.parameters[0]}`")
    if word.name == "on" and parameters[0].op in ORDERS:
        raise ReadError("`on` is read before a set, such as an interval")
    if word.pairs or word.onward:
        yield from _between(word, [_as_run(subject, notation) for subject in subjects], parameters, notation)
    if word.whole:
        subjects = [_whole(_as_run(subject, notation), notation) for subject in subjects]
    if word.name == "on" or word.means.endswith(r"\in y"):
        parameters = [replace(each, op="interval", text="()") if each.op == "tuple" else each for each in parameters]
    for subject in subjects if word.name or word.means else ():
        kind = _member_kind(subject, notation)
        if subject.op != "slice" or (_is_of_family(subject, notation) and not word.pairs):
            yield _holds(trait.word(kind), _general(subject, notation), kind, parameters)
        else:
            each = _holds(trait.word(kind), _member(subject, _I, notation), kind, parameters)
            yield node("forall", node("tuple", _I), node("and", *_limits(subject, notation)), each)


def _whole(run: Node, notation: Notation) -> Node:
    if type_of(run, notation).kind != "vector" or (run.op == "slice" and _limits(run, notation)):
        raise ReadError("this word is read of a vector, or of the list of all its entries")
    return run.args[0] if run.op == "slice" else run


def _member(run: Node, place: Node, notation: Notation) -> Node:
    return node("apply" if _is_of_family(run, notation) else "index", run.args[0], place)


def _limits(run: Node, notation: Notation) -> list[Node]:
    array, first, last = run.args
    whole = first == num(1) and last == _size(array, notation) and not _is_of_family(run, notation)
    return [] if whole else [node("le", first, _I), node("le", _I, last)]


def _between(word: Word, subjects: Sequence[Node], parameters: Sequence[Node], notation: Notation) -> Iterator[Node]:
    """What a word says of any two of its subjects, or of each term of one and the next."""
    kind = word.subject or REAL
    template = parse(word.pairs or word.onward, {"x": kind, "y": kind})
    constants = dict(zip("z", parameters, strict=False))
    runs = [each for each in subjects if each.op == "slice" or (each.op, each.args[1:]) == ("apply", (_I,))]
    if (len(subjects) < 2 and not runs) or (runs and word.pairs and subjects[1:]):
        raise ReadError("this word is read of several terms, or of one list")
    for x, y in () if runs else combinations(subjects, 2) if word.pairs else pairwise(subjects):
        yield substitute(template, {**constants, "x": x, "y": y})
    for run in runs:
        other = _J if word.pairs else node("add", _I, num(1))
        if run.op == "apply":
            if word.pairs:
                raise ReadError(r"say where this list ends, as in u_1,\ldots,u_k")
            yield substitute(template, {**constants, "x": run, "y": node("apply", run.args[0], other)})
            continue
        body = substitute(template, {**constants, "x": _member(run, _I, notation), "y": _member(run, other, notation)})
        limits = [node("le", run.args[1], _I), *[node("lt", _I, _J)] * bool(word.pairs), node("le", other, run.args[2])]
        yield node("forall", node("tuple", _I, *[_J] * bool(word.pairs)), node("and", *limits), body)


def _as_run(subject: Node, notation: Notation) -> Node:
    """In "the X_i are independent", X_i stands for all the components."""
    if subject.op == "index" and len(subject.args) == 2 and subject.args[1].text in ("i", "j", "k", "t"):
        return node("slice", subject.args[0], num(1), _size(subject.args[0], notation))
    return subject


def _property(word: Word, subjects: Sequence[Node], parameters: Sequence[Node]) -> Node:
    return node("property", node("tuple", *subjects), *parameters, text=word.name)


def _holds(word: Word, subject: Node, kind: Type, parameters: Sequence[Node]) -> Node:
    if kind.kind == "function" and word.subject and word.subject.random and not word.fits(kind):
        raise ReadError("this word is read of a random variable, and not of a function")
    types = {"x": kind if word.fits(kind) else word.subject or REAL, "y": word.parameter or REAL}
    values = dict(zip("xyz", [subject, *parameters], strict=False))
    if word == WITHIN and kind.kind == "function":
        raise ReadError("say where a function is defined as in f:[0,1]\\to\\mathbb R")
    if word == WITHIN and kind.kind == "set":
        return node("subset", subject, *parameters)
    if word.turned:
        return _property(word, parameters, [subject])
    own = () if word.narrowed and word.also else parameters
    parts = [_property(word, [subject], own)] if word.name and not word.means else []
    parts += [substitute(parse(formula, types), values) for formula in (word.means, word.also) if formula]
    if word.subject is None and parts[-1].op == "eq" and parts[-1].args[0].op == "apply":
        parts[-1] = replace(parts[-1], text=AT_A_POINT)
    return parts[0] if len(parts) == 1 else node("and", *parts)
