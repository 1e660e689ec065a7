"""Makes the properties of a Weka scheme into an estimator's scikit-learn parameters."""

import contextlib
from typing import Any, Self

from wekapet.errors import ModelError
from wekapet.jvm import properties, schemes
from wekapet.jvm.schemes import Scheme
from wekapet.models.core.base import Estimator
from wekapet.models.core.turns import in_turn


class WithProperties(Estimator):
    """An estimator whose constructor takes its scheme's properties as ``**properties``.

    Only the properties that the user gave are among its shallow parameters. Those are what
    ``clone``, a model file and a study's definition hold, so all three stay short.
    """

    _package: str
    # It is replaced and never changed, since copies share it.
    _properties: dict[str, Any] = {}  # noqa: RUF012

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The estimator's parameters, by name.

        Parameters
        ----------
        deep : bool, default True
            Include every property of the Weka scheme, and of the schemes inside it, with the value
            that Weka would use. This starts Java.
        """
        shallow: dict[str, Any] = super().get_params(deep=False) | self._properties
        return self._weka_values() | shallow if deep else shallow

    @in_turn
    def set_params(self, /, **params: Any) -> Self:
        """Set parameters, which may be properties of the Weka scheme.

        Parameters
        ----------
        **params
            A property has the name that Weka's dialog shows. That of an inner scheme has a name
            such as ``classifier__confidenceFactor``. Values are checked when they are first used.
        """
        for name in params.keys() & self._get_param_names():
            setattr(self, name, params.pop(name))
            self._forget_properties_inside(name)
        for name in sorted(params, key=lambda name: name.count("__")):
            self._set_property(name, params[name])
        return self

    def _command_before_properties(self) -> str:
        raise NotImplementedError

    def _command(self) -> str:
        if not self._properties:
            return self._command_before_properties()
        return properties.command_with(self._scheme_before_properties(), self._plain_properties())

    def _scheme_before_properties(self) -> Scheme:
        return schemes.describe(self._command_before_properties(), self._package)

    def _plain_properties(self) -> dict[str, Any]:
        return {name: _as_command_line(name, value) for name, value in self._properties.items()}

    def _weka_values(self) -> dict[str, Any]:
        """Empty while a parameter is wrong, since scikit-learn leaves such errors to ``fit``."""
        with contextlib.suppress(ModelError):
            scheme = self._scheme_before_properties()
            found = properties.properties_of(scheme, self._plain_properties())
            return {name: one.value for name, one in found.items()}
        return {}

    def _set_property(self, name: str, value: Any) -> None:
        if current := self._weka_values():
            properties.require_property(self._scheme_before_properties(), name, current)
            is_same = type(value) is type(current[name]) and repr(value) == repr(current[name])
            if is_same and name not in self._properties:
                return
        self._forget_properties_inside(name)
        self._properties = {**self._properties, name: value}

    def _forget_properties_inside(self, name: str) -> None:
        """They belonged to the inner scheme that is being replaced."""
        self._properties = {
            key: value for key, value in self._properties.items() if not key.startswith(f"{name}__")
        }


def _as_command_line(name: str, value: Any) -> Any:
    """An inner scheme may be given as an estimator, if Weka alone can run that."""
    if isinstance(value, list | tuple):
        return [_as_command_line(name, one) for one in value]
    if not isinstance(value, Estimator):
        return value
    if not value._runs_in_weka():
        raise ModelError(f"{name} cannot be {value!r}, which runs partly in Python.")
    if getattr(value, "weka", None) is not None:
        raise ModelError(f"{name} cannot be {value!r}, which runs on another Weka.")
    return value.command_line()
