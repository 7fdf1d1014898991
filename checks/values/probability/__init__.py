"""Laws, random quantities, and P and E of them."""
