"""What is known, and how it is put to z3 as polynomial arithmetic."""
