"""A module of claims for each part of the notes."""
