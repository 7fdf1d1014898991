"""Words for sets and classes."""

from checks.language.notation import SET
from checks.language.vocabulary.word import Word

WORDS = [
    Word("sets?", SET),
    Word("non ?empty", SET),
    Word("convex", SET, "convex"),
    Word("closed", SET, "closed"),
    Word("bounded", SET, "bounded"),
    Word("compact", SET, "compact"),
]
