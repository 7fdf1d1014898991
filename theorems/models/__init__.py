"""Families of instances, with exact values and closed-form laws."""
