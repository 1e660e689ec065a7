"""The classifiers and regressors that a Weka command line describes, and their base classes."""

import contextlib
from collections.abc import Hashable, Sequence
from typing import Any

from sklearn.utils.validation import check_is_fitted

from wekapet.errors import ModelError, listing
from wekapet.files import StrPath, write_atomically
from wekapet.jvm import schemes
from wekapet.jvm.fitted import JavaModel
from wekapet.jvm.schemes import J48_CLASS, Scheme
from wekapet.jvm.versions.jars import WekaJar, named_jar
from wekapet.jvm.versions.models import sums_to_one
from wekapet.jvm.versions.schemes import describe_in_jar
from wekapet.models.core.base import Estimator, Learner
from wekapet.models.core.classifier import Classifier
from wekapet.models.core.text_use import OnText, as_text, reads_text, taking_text_as_labels
from wekapet.models.core.training import Training
from wekapet.models.core.withholding import file_for_weka
from wekapet.models.in_weka.properties import WithProperties
from wekapet.models.in_weka.updating import UpdatingClassifier, UpdatingRegressor
from wekapet.option_names import for_caller
from wekapet.parameters import require
from wekapet.shapes.fitted import Fitted


class InWeka(Estimator):
    """An estimator that a Weka command line describes."""

    _package = "weka.classifiers."

    def command_line(self) -> str:
        return self._scheme().command

    def model_text(self) -> str:
        """Weka's own text of the fitted model."""
        return self._java_model().text()

    def export_weka(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Write a .model file for Weka's Explorer or command line (``-l``).

        Parameters
        ----------
        path : str or path-like
            The file to write.
        overwrite : bool, default False
            Replace a file that is there.
        """
        self._java_model()
        write_atomically(path, file_for_weka(self.__dict__), overwrite=overwrite)

    def _runs_in_weka(self) -> bool:
        return True

    def _command(self) -> str:
        raise NotImplementedError

    def _jar(self) -> WekaJar | None:
        """The Weka that runs the command line, or None for the bundled one."""
        return None

    def _scheme(self) -> Scheme:
        return self._described(self._command())

    def _schemes(self) -> list[Scheme]:
        return [self._scheme()] if self._runs_in_weka() else []

    def _described(self, command: str) -> Scheme:
        if (jar := self._jar()) is not None:
            return describe_in_jar(command, jar)
        return schemes.describe(command, self._package)

    def _java_model(self) -> JavaModel:
        check_is_fitted(self)
        if not isinstance(self.model_, JavaModel):
            raise ModelError("This model runs partly in Python, so Weka cannot hold it. Use save.")
        return self.model_

    def _require_trait(self, trait: str, otherwise: str) -> None:
        if trait not in (scheme := self._described(self._command())).traits:
            raise ModelError(f"{scheme.class_name} {otherwise}.")


class NativeLearner(InWeka, Learner):
    def _scheme(self) -> Scheme:
        scheme = super()._scheme()
        if "text" not in scheme.kinds or self._text_columns() or reads_text(scheme.command):
            return scheme
        return taking_text_as_labels(scheme)

    def _learn(self, training: Training) -> Fitted:
        names = tuple(self._text_columns())
        if (data := as_text(training.data, names)) is training.data:
            return training.native(self._scheme())
        return OnText(names, training.on(data, training.index).native(self._scheme()))

    def _sharing_key(self) -> Hashable:
        return self._scheme().without_laplace.definition

    def _definition(self) -> str | None:
        if not self._runs_in_weka():
            return None
        text = self._text_columns()
        return self._scheme().definition + (f" with the text columns {text}" if text else "")

    @property
    def _sums_to_one(self) -> bool:
        if (jar := self._jar()) is None:
            return True
        # An old Weka cannot always read back the options of a model that it saved.
        return sums_to_one(Scheme.parse(self._command()), jar)


class NativeClassifier(NativeLearner, Classifier):
    def _check(self) -> None:
        self._scheme().require_kind("classifier")
        if not self._scheme().traits & {"nominal_class", "binary_class"}:
            remedy = for_caller(python="use WekaRegressor", command_line="give a numeric target")
            name = self._scheme().class_name
            raise ModelError(f"{name} cannot predict classes. Choose a classifier, or {remedy}.")


class AnyScheme(WithProperties, InWeka):
    """An estimator for whichever Weka class the user names."""

    weka: StrPath | None = None  # Only classifiers and regressors have this parameter.

    def __init__(
        self,
        classname: str,
        options: str | Sequence[str],
        text_columns: Sequence[str] | None,
        weka: StrPath | None = None,
        **properties: Any,
    ) -> None:
        self._properties = properties
        self.classname = classname
        self.options = options
        self.text_columns = text_columns
        self.weka = weka

    def _attributes(self) -> dict[str, Any]:
        """A pickle holds the jar's checksum, by which a cluster's worker finds its own copy."""
        state = super()._attributes()
        with contextlib.suppress(ModelError):
            if (jar := self._jar()) is not None:
                state["weka"] = jar
        return state

    def _jar(self) -> WekaJar | None:
        return None if self.weka is None else named_jar(self.weka)

    def _weka_values(self) -> dict[str, Any]:
        return super()._weka_values() if self.weka is None else {}

    def _command(self) -> str:
        if self.weka is not None and self._properties:
            raise ModelError(
                f"{listing(self._properties)} cannot be set on another Weka, as properties need "
                "the bundled one. Give that version's options, as in 'J48 -C 0.1'."
            )
        return super()._command()

    def _command_before_properties(self) -> str:
        require(self, "classname", isinstance(self.classname, str), "the name of a Weka class")
        require(self, "options", isinstance(self.options, str | list | tuple), "a string or a list")
        options = self.options
        if not isinstance(options, str):
            options = Scheme.of_words(self.classname, options).options
        named, joined = Scheme.parse(self.classname), Scheme(self.classname, options).command
        if named.options and options:
            # Some options may be repeated, as Vote's -B is, and only Weka knows which.
            try:
                self._described(joined)
            except ModelError:
                return named.overridden_by(options).command
        return joined

    def _text_columns(self) -> list[str]:
        if self.text_columns is None:
            return []
        require(self, "text_columns", not isinstance(self.text_columns, str), "a list of names")
        self._require_trait("string_attributes", "does not take text. Leave out text_columns")
        return [str(name) for name in self.text_columns]


class WekaClassifier(AnyScheme, NativeClassifier, UpdatingClassifier):
    """Any Weka classifier, by class name and options.

    Parameters
    ----------
    classname : str, default "weka.classifiers.trees.J48"
        The Weka class, or a whole command line. The package may be left off.
    options : str or list of str, default ""
        As on Weka's command line. They override those in ``classname``.
    text_columns : list of str, optional
        Columns of free text, which become Weka's string attributes. Other strings are nominal.
    weka : str or path-like, optional
        The weka.jar of another version, on which the scheme then runs. It takes that version's
        options and no properties, and it has no fast path.
    **properties
        The scheme's properties, by the names in Weka's dialogs. They override the options.
        ``wekapet models SCHEME`` lists them.

    Examples
    --------
    >>> WekaClassifier("JRip", "-N 4").command_line()
    'weka.classifiers.rules.JRip -F 3 -N 4.0 -O 2 -S 1'
    >>> WekaClassifier("JRip", "-N 4").set_params(folds=5).command_line()
    'weka.classifiers.rules.JRip -F 5 -N 4.0 -O 2 -S 1'
    """

    def __init__(
        self,
        classname: str = J48_CLASS,
        options: str | Sequence[str] = "",
        text_columns: Sequence[str] | None = None,
        *,
        weka: StrPath | None = None,
        **properties: Any,
    ) -> None:
        super().__init__(classname, options, text_columns, weka=weka, **properties)


class WekaRegressor(AnyScheme, NativeLearner, UpdatingRegressor):
    """Any Weka scheme that predicts a number, such as REPTree or M5P.

    Parameters
    ----------
    classname : str, default "weka.classifiers.trees.REPTree"
        The Weka class, or a whole command line. The package may be left off.
    options : str or list of str, default ""
        As on Weka's command line. They override those in ``classname``.
    text_columns : list of str, optional
        Columns of free text, which become Weka's string attributes. Other strings are nominal.
    weka : str or path-like, optional
        The weka.jar of another version, on which the scheme then runs. It takes that version's
        options and no properties, and it has no fast path.
    **properties
        The scheme's properties, by the names in Weka's dialogs. They override the options.
        ``wekapet models SCHEME`` lists them.
    """

    def __init__(
        self,
        classname: str = "weka.classifiers.trees.REPTree",
        options: str | Sequence[str] = "",
        text_columns: Sequence[str] | None = None,
        *,
        weka: StrPath | None = None,
        **properties: Any,
    ) -> None:
        super().__init__(classname, options, text_columns, weka=weka, **properties)

    def _check(self) -> None:
        self._scheme().require_kind("classifier")
        self._require_trait("numeric_class", "cannot predict numbers. Use WekaClassifier")
