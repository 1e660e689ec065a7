"""Class probabilities from Weka, exactly, and the means to judge them.

The public names are declared in __init__.pyi. Each loads on first use, so importing is quick.
"""

import lazy_loader as _lazy_loader

from wekapet import moved_modules as _moved_modules  # noqa: F401  (older pickles name them)
from wekapet.jvm import forks as _forks  # noqa: F401  (it must be watching before any fork)

__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)
