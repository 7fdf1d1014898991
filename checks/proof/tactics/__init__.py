"""Ways to reduce a goal that z3 cannot reach."""
