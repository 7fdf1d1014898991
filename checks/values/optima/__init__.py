"""Suprema, infima and the points that attain them, where calculus or linear algebra gives them exactly."""
