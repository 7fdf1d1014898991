"""The statement language: trees, types, parsing and printing."""
