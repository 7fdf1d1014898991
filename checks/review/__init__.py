"""Judging a proposed correction."""
