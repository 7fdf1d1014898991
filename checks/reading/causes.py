"""Why a link was not followed, in words that many links share, and the one comment that would help."""

_ASSUME = "lemmacheck: assume HYPOTHESES"
_GIVEN = "lemmacheck: given HYPOTHESES"

CAUSES = {
    "context": ("it rests on something that was not read from the text", _ASSUME),
    "stand-in": ("it has a term whose meaning is not known here", "lemmacheck: assume TERM=DEFINITION"),
    "stated": ("it is a theorem's conclusion that no display of its proof reaches", _GIVEN),
    "probable": ("it holds only on an event", "lemmacheck: assume EVENT"),
    "slip": ("it has a side that is suspect elsewhere", "mend that suspect"),
    "rate": ("it is a rate, a limit or an approximation", _GIVEN),
    "law": ("it gives the law of a term", _GIVEN),
    "set": ("it is about sets or the order of matrices", _GIVEN),
    "unread": ("its notation was not read", "lemmacheck: alias THEIRS = OURS"),
    "shapes": ("the shapes of its arrays are not clear", r"lemmacheck: assume A\in\mathbb R^{n\times p}"),
    "undefined": ("it has no value at ordinary instances", _ASSUME),
    "abandoned": ("its check was abandoned, which is a fault of ours", "please report it"),
    "work": ("it takes too much work", _GIVEN),
}
