"""The engine and the command line of lemmacheck."""
