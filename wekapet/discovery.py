"""Imports the modules of one of wekapet's packages, so that what they declare is known."""

import functools
import importlib
import pkgutil


@functools.cache
def import_modules_of(package: str) -> None:
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        importlib.import_module(f"{package}.{module.name}")
