"""What its use shows of a symbol that nothing declares."""
