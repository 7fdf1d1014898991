"""The classical facts that proofs may cite. Each is general, and the tests search each for a counterexample."""
