"""A certified instance as a worked example in the author's symbols. No verdict depends on anything here."""
