"""Looking for counterexamples, and certifying them."""
