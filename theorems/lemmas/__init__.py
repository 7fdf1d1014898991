"""The five core lemmas, a module each."""
