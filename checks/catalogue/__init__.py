"""Catalogues of claims, and how a document is bound to one."""
