"""Finds the Weka packages that models would run."""

import contextlib
from collections.abc import Iterator

from wekapet.errors import ModelError
from wekapet.jvm.packages.used import Build, used_by_schemes
from wekapet.jvm.schemes import Scheme
from wekapet.models.adapters.abilities import parts_of
from wekapet.models.core.base import Estimator
from wekapet.models.tuned import TunedLearner


def packages_of(*models: object) -> dict[str, Build]:
    return used_by_schemes(scheme for model in models for scheme in schemes_in(model))


def schemes_in(model: object) -> Iterator[Scheme]:
    for part in parts_of(model):
        # The model inside a search may be no scheme until the search has filled it in.
        with contextlib.suppress(ModelError):
            if isinstance(part, TunedLearner):
                for settings in part._settings():
                    yield from schemes_in(part._candidate(settings))
            elif isinstance(part, Estimator):
                yield from part._schemes()
