"""Means and probabilities under named laws."""
