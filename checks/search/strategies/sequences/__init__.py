"""Instances of sequences and of lists of vectors."""
