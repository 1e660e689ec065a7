"""Figures of a study. Each draws on a Matplotlib axis, a new one by default, and returns it."""

import lazy_loader as _lazy_loader

__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)
