"""The mathematics of nonparametric least squares."""
