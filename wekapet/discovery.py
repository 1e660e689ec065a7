"""Imports every module of a package, so that the metrics or types in them register themselves."""

import functools
import importlib
import pkgutil


@functools.cache
def import_modules_of(package: str) -> None:
    for module in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
        importlib.import_module(module.name)
