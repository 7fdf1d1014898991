"""Estimators and certificates in exact rational arithmetic."""
