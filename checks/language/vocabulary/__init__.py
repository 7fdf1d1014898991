"""The properties that prose can state. To teach a new one, add a `Word` to the module of its subject."""

from checks.language.vocabulary import functions, numbers, probability, sets, structures
from checks.language.vocabulary.word import Word

# Where nothing shows what the subject is, an earlier word wins: "bounded" is of a random variable before a function.
WORDS: list[Word] = [*numbers.WORDS, *probability.WORDS, *functions.WORDS, *sets.WORDS, *structures.WORDS]
NAMED = {word.name: word for word in reversed(WORDS) if word.name}
