"""Tests for comparing models, on one data set and across many. They need no JVM."""

import lazy_loader as _lazy_loader

__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)
