"""Reading files into prose and formulas with their positions."""
