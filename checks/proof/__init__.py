"""Proving statements for all values."""
