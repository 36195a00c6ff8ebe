"""A laboratory for Rummikub and its relatives.

The public names are listed in __init__.pyi. Each is imported on first use, so that starting the
command line does not wait for numba and pandas.
"""

import gc

import lazy_loader

_name, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
# These stay out of `import *`: their names are common ones, and one needs an extra.
_module, _, _MODULES = lazy_loader.attach(__name__, ["environment", "estimates", "odds", "rules"])


def __getattr__(name: str) -> object:
    # The imports make a million objects and free few, so looking for garbage would be time lost.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return _module(name) if name in _MODULES else _name(name)
    finally:
        if was_collecting:
            gc.enable()
