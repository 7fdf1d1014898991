"""Function classes as sets of evaluation vectors in R^n, computed in floats on batches whose rows are draws."""
