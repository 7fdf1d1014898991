"""Facts and earlier claims as premises: those that a proof names, and those that the prover picks."""
