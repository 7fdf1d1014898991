"""The engine and the command line of lemmacheck.

`check` and `claim` are its Python interface; the other names are for writing a catalogue. `__init__.pyi` lists them,
and they are imported on first use, so that the command line starts quickly.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
