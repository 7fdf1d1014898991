"""Functions that are written out, as instances of arbitrary ones, and the operations on functions."""
