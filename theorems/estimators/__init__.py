"""Estimators and certificates, in exact rational arithmetic but for `smoothing`."""
