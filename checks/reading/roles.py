"""What a sentence does with each of its formulas, told by the nearest cue before it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from checks.reading import wordset

# A formula that is `used` is quoted to be applied; a `void` one is wished for, denied or under test.
Role = Literal["asserted", "defined", "supposed", "used", "void"]
MARK = re.compile(r"§(\d+)")

_CUES: dict[Role, str] = {
    "void": r"want(?:s|ed)?|wish|would like|goal is|suffices|need(?:s|ed)? to|remains to|whether|unless"
    r"|contradict\w+|not (?:true|hold|the case|have|imply|necessarily|always|guarantee\w*|satisf\w+)"
    r"|false|fails?|cannot|never|wrong\w*|incorrect\w*|instead of|rather than|tempt\w+|(?:null"
    r"|alternative) hypothes[ie]s|hypothesis|versus|vs|against|might|hope\w*|conjecture\w*|misconception"
    r"|naively|prove or disprove|neither|nor|or|only if",
    "defined": r"defin(?:e[sd]?|ing|ition)|denot(?:e[sd]?|ing)|write|writing|call(?:ed)?|abbreviat\w+|where|here"
    r"|introduc\w+|put(?:ting)?|referred to as|notation",
    "supposed": r"let(?:ting)?|suppos\w+|assum\w+|if|given(?! by| as| in)|consider(?:ing)?|when(?:ever)?|for|with"
    r"|provided|such that|s\.t|subject to|satisf\w+|under|fix|choos\w+|pick\w*|set(?:ting)?|tak(?:e|ing)"
    r"|case|event|as long as|solv(?:e|es|ing)|solutions? (?:of|to)|constraints?|conditions?|requir\w+|at"
    r"|until|equating|imagine|restrict\w*",
    "used": r"us(?:e|ing)|plugging(?: in)?|substitut\w+|applying|inserting|by|from|via",
    "asserted": r"then|thus|hence|therefore|so(?: that)?|consequently|gives?|giving|yield\w*|impl(?:y|ies|ying)|iff"
    r"|(?:we|one|you) (?:\w+ ){0,2}(?:ha(?:ve|s)|gets?|obtains?|finds?|sees?|knows?|conclude|arrive"
    r"|deduce|derive|compute|calculate|show|note|observe|bound|rewrite|claim)|follows|becomes?"
    r"|(?:re)?written|expressed|rearrang\w+|simplif\w+|reduces|not(?:e|ing|ice)|observ(?:e|ing)"
    r"|recall\w*|since|because|holds|shows?|showing|proves?|equals?|equal to|given (?:by|as)|leads?"
    r"|leading|results? in|means|equivalent(?:ly)?|i\.e|that is|in particular|moreover|furthermore"
    r"|finally|fact|states?|says|is|are|reads|clearly|indeed",
}
_CUE = re.compile("|".join(rf"\b(?P<{role}>{words})\b" for role, words in _CUES.items()), re.IGNORECASE)
# These govern a formula only from close by, since they also stand in ordinary phrases: "with the density, we ...".
_NEAR = re.compile(r"for|with|at|by|from|via|under|given|or|nor|case|event|set|is|are|here", re.IGNORECASE)
# What stands in a clause that one of these opens keeps its role, whatever verb comes next.
_OPENS = re.compile(
    r"let|suppos|assum|consid|given$|if|when|provided|defin|denot|where|want|wish|whether|unless|.*hypothes",
    re.IGNORECASE,
)
_WEAK = re.compile(r"is|are|holds|(?:we|one) .*|equals?|equal to|given .*|written|expressed", re.IGNORECASE)
_STATIVE = re.compile(r"is|are|by|from|given .*|reads|states?|says|means|finally|moreover|furthermore", re.IGNORECASE)
_CLAUSE_END = re.compile(r",(?!\s*(?:and\s+)?§)|[;:]")
_DENIAL = re.compile(r"\s*(?:is|are|does|do|would|need)(?: be)? (?:not|n't|false|wrong|incorrect)|\s*(?:fails|cannot)")
# A choice that is made, or a property that is being defined.
_ON_CONDITION = re.compile(
    r"\b(?:choos|pick|tak|set|select)\w*(?:(?!\bwe\b)[^,;:])*\b(?:so|such) that\s*$"
    r"|\b(?:say|said|call(?:ed)?)\b(?:(?!\bthen\b).)*\b(?:if|provided)\b(?:(?!\bthen\b).)*$"
    r"|\b(?:assum|suppos)\w*(?:(?!\bthen\b|\bwe\b).)*\b(?:condition|assumption|property)\b(?:(?!\bthen\b|\bwe\b).)*$",
    re.IGNORECASE,
)
# A formula that is the subject of its clause names something: "then $Z=X+Y$ is normal".
_OPENING = re.compile(r"\b(?:then|that|so|hence|thus),?\s*$", re.IGNORECASE)
_PREDICATE = re.compile(r"\s*(?:is|are|has|satisfies)\b(?! (?:not|true|valid|equivalent|obvious|clear|immediate))")
_CHANCE = re.compile(
    r"with (?:high |overwhelming )?probability|w\.(?:h\.)?p\b|on the event|on this event", re.IGNORECASE
)
_CASE = re.compile(
    r"\b(?:if|when(?:ever)?|(?<!-)case|otherwise|similarly|instead|under|example|special|either)\b", re.IGNORECASE
)
_LEADING = wordset(
    """a again algebra all also an and any apply arbitrary are be because becomes both bound by calculation can
    cancel cancelling claim collecting completing computation consequently corollary define definition
    differentiating direct dividing each every expand expanding fact finally first fix follows for from get
    gives giving have hence holds identity if implies indeed inequality integrating is it lemma let multiplying
    next note now number numbers observe obtain out proof proposition put real rearranging recall right second
    set shows side sides simplifying since so square sum summing suppose term terms that the then theorem
    therefore this thus to we where which with write yields"""
)


def role_at(sentence: str, mark: re.Match[str], *, displayed: bool) -> Role:
    """`sentence` has a numbered § in place of each formula."""
    before = sentence[: mark.start()]
    if _DENIAL.match(sentence, mark.end()):
        return "void"
    if _ON_CONDITION.search(before):
        return "supposed"
    if not displayed and _PREDICATE.match(sentence, mark.end()) and _OPENING.search(before):
        return "defined"
    role: Role = "asserted"
    opened, last = -1, 0
    for cue in _CUE.finditer(before):
        between = before[cue.end() :]
        if cue[0] == "event" and re.search(r"\bon (?:th\w+|an) $", before[: cue.start()], re.IGNORECASE) and displayed:
            continue
        leads = cue[0] == "Given" or (cue[0] == "For" and not _CLAUSE_END.search(between))
        if _NEAR.fullmatch(cue[0]) and not leads and len(MARK.sub("", between).replace("and", "").split()) > 3:
            continue
        if displayed and cue[0] == "with" and re.fullmatch(r"\s*§\d+(?:\s+(?!and\b)[a-z]+)+\s*", between):
            continue  # "with $n$ degrees of freedom" is over
        if (
            _WEAK.fullmatch(cue[0])
            and opened >= 0
            and not _CLAUSE_END.search(before, opened, cue.start())
            and (not re.search(r"§\d+\s*,?\s*$", before[: cue.start()]) or not cue[0].lower().startswith(("we", "one")))
        ):
            continue
        if _NEAR.fullmatch(cue[0]) and cue["supposed"] and opened >= 0:
            continue
        role, last = next(name for name in _CUES if cue[name]), cue.end()
        opened = cue.end() if _OPENS.match(cue[0]) else -1
        ended = bool(re.search(r"[\w§]\s*[,:](?:\s*§\d+)*\s*$", between))
        if (
            ended
            and displayed
            and role in ("supposed", "used")
            and not re.match(r"let|suppos|assum|consid|such|satisf", cue[0].lower())
        ):
            role = "asserted"  # "For any x, DISPLAY": the condition is over
    # A formula that follows a noun, as in "the estimator $T=X/n$", names something in passing.
    apposed = re.search(r"\b(?:the|an?)\s+(?:[\w-]+\s+){0,3}(?!that)[\w-]+\s*$", before[last:])
    return "used" if role == "asserted" and apposed and not displayed else role


@lru_cache(1024)
def supposes(sentence: str) -> bool:
    return any(cue["supposed"] or cue["void"] for cue in _CUE.finditer(sentence) if not _NEAR.fullmatch(cue[0]))


@lru_cache(1024)
def infers(sentence: str) -> bool:
    """Whether it draws on what went before. A list of models does not, though they share their letters."""
    cues = (cue[0] for cue in _CUE.finditer(sentence) if cue["asserted"] or cue["used"])
    return not all(map(_STATIVE.fullmatch, cues))


def contrasts(sentence: str) -> bool:
    """Whether it sets two things side by side, which may share a name."""
    return bool(re.search(r"§\d+\W*(?:while|whereas|and the|and for|but)\b", sentence))


def is_plain(sentence: str, phrases: Sequence[str]) -> bool:
    """Whether it has no words but those of the phrases, and those that only lead from one formula to the next."""
    known = {word for phrase in phrases for word in re.findall(r"[a-z]+", phrase.lower())}
    return all(word in known or word in _LEADING for word in re.findall(r"[a-z]+", sentence.lower()))


def is_probable(sentence: str) -> bool:
    """Whether the sentence asserts something only on an event."""
    return bool(_CHANCE.search(sentence))


def is_lasting(sentence: str) -> bool:
    """Whether what it supposes is meant for more than the next few sentences."""
    return bool(re.search(r"\b(?:let|suppos|assum|fix|consider|throughout)", sentence, re.IGNORECASE))


def is_general(sentence: str) -> bool:
    return bool(re.search(r"\b(?:any|all|every|each|subject)\b", sentence, re.IGNORECASE))


def is_antecedent(sentence: str, k: int) -> bool:
    """Whether its k-th formula is all that stands before the only arrow of a clause."""
    return bool(re.search(rf"(?:^|[,:]|§\d+ {{2}})\s*§{k}\s+implies\s+§\d+\s*(?:,|$)", sentence))


def is_criterion(sentence: str, k: int) -> bool:
    """Whether its k-th formula is the condition on which a function is said to be convex, smooth or the like."""
    quality = r"\b(?:is|called|be)\s+(?:§\d+\s*-?\s*)?(?:strongly )?(?:convex|concave|smooth|Lipschitz)"
    leading = r"(?:,?\s*for (?:all|any|every)\b(?:(?!\bthen\b).){0,50}?)?"
    return bool(re.search(rf"{quality}\s+(?:if and only if|iff|if){leading}\W*§{k}\b", sentence))


def is_implication(sentence: str) -> bool:
    """Whether it is two formulas with an arrow between them and nothing else, as in a list of facts."""
    return bool(re.fullmatch(r"\W*§0\s+(?:implies|iff)\s+§1\W*", sentence))


def introduces(sentence: str, k: int) -> bool:
    """Whether it brings in its k-th formula afresh, as "for any point §0" does."""
    fresh = rf"\b(?:let|any|every|all|arbitrary|fix|given)\s+(?:[a-z-]+\s+){{0,3}}§{k} "
    return bool(re.search(fresh, sentence, re.IGNORECASE))


def exhibited(sentence: str, k: int) -> int | None:
    """The formula of which it says "there exists §0 such that", if its k-th comes next."""
    found = re.search(rf"\bexists? (?:\w+ ){{0,2}}\s*§(\d+)\s+such that\s+§{k} ", sentence)
    return int(found[1]) if found else None


def plugs_in(sentence: str, k: int) -> bool:
    return bool(re.search(rf"\b(?:plug|substitut|insert)\w*(?: in)?\s+§{k} ", sentence, re.IGNORECASE))


def explains(sentence: str) -> bool:
    """Whether it says what the symbols of the sentence before it mean."""
    return bool(re.match(r"\s*(?:where|here|with|in which)\b", sentence, re.IGNORECASE))


def speaks_of_independence(sentence: str) -> bool:
    return bool(re.search(r"independen|\bi\.?i\.?d|\bind\b|uncorrelated", sentence, re.IGNORECASE))


def speaks_of_density(sentence: str) -> bool:
    """Of a whole one, of one variable."""
    named = re.search(r"densit|mass function|probability function|\bp\.?[dm]\.?f\b", sentence, re.IGNORECASE)
    partly = r"proportional|unnormali|kernel|up to|\blog\b(?!-?normal)|improper|ratio\b|likelihood|deriv|spectral|joint"
    return bool(named) and not re.search(partly, sentence)


def speaks_of_spectrum(sentence: str) -> bool:
    return bool(re.search(r"diagonali[sz]|eigen|spectral|singular.value|\bSVD\b", sentence, re.IGNORECASE))


def sets_to_zero(sentence: str) -> bool:
    return bool(re.search(r"\b(?:[sS]et(?:ting)?|[eE]quating)\b.*\b(?:zero|to\s+[§0])|\broots?\b|\b[sS]olv", sentence))


def is_case(sentence: str) -> bool:
    """Whether the sentence may speak of another situation than the one before it."""
    return bool(_CASE.search(sentence))
