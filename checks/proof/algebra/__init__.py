"""Normal forms: polynomials in atoms, and linear combinations of words of matrices."""
