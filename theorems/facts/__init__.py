"""The classical facts that proofs may cite. Each is general, and the tests search each for a counterexample."""

from checks.catalogue.claims import Claim
from theorems.facts import algebra, analysis, convexity, geometry, hilbert, probability

SUBJECTS = (geometry, convexity, algebra, hilbert, analysis, probability)
FACTS = [fact for subject in SUBJECTS for fact in vars(subject).values() if isinstance(fact, Claim)]
