"""Proofs as people read them."""
