"""Reading notes that have no catalogue: from a document to the links that it asserts, and what became of each."""

# What was said within so many sentences is near.
NEAR = 12


def wordset(words: str) -> frozenset[str]:
    return frozenset(words.split())
