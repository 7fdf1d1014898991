"""How many misstatements would be caught, and how tight each constant is."""
