"""Imports the modules of one of wekapet's packages, so that what they declare is known."""

import functools
import importlib
import pkgutil


@functools.cache
def import_modules_of(package: str) -> None:
    for module in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
        importlib.import_module(module.name)
