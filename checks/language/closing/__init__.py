"""From formulas as they were read to a statement that can be searched and proved."""
