"""From documents and statements to verdicts."""
