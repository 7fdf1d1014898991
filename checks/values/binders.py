"""Sums, products, extrema and quantifiers over indices."""
