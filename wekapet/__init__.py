"""Class probabilities from Weka, exactly, and the means to judge them.

The public names are declared in __init__.pyi. Each loads on first use, so importing is quick.
"""

import lazy_loader as _lazy_loader

from wekapet.jvm import forks as _forks  # noqa: F401  (it must be watching before any fork)
from wekapet.migrations import pickles as _pickles  # noqa: F401  (released pickles need its hook)

__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)
