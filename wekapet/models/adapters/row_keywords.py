"""Hands the rows' weights and groups to the parts of another library's estimator.

Plain keywords serve where they reach every predictor, and scikit-learn's metadata routing
elsewhere. The estimator alone decides which, as the user's setting does not reach a worker.
"""

import inspect
from typing import Any

from sklearn import config_context
from sklearn.utils.metadata_routing import MetadataRouter, get_routing_for_object

from wekapet.data.asking import is_pipeline, is_sampler, is_scikit_learns
from wekapet.data.dataset import Dataset
from wekapet.models.adapters.abilities import members, parts_of
from wekapet.models.adapters.inner_folds import parts_given_every_row, takes_groups

_HANDING_ON_WEIGHTS = (
    ("ensemble", "VotingClassifier", "VotingRegressor", "StackingClassifier", "StackingRegressor"),
    ("model_selection._search", "BaseSearchCV"),
    ("calibration", "CalibratedClassifierCV"),
    ("frozen", "FrozenEstimator"),
)


def takes_weights(estimator: Any) -> bool:
    return _weight_keyword(estimator) is not None or _routes_weights(estimator)


def fit_with_rows(estimator: Any, X: Any, y: Any, table: Dataset) -> None:
    """Give the weights to each predictor, and the groups to each step whose ``fit`` names them."""
    keywords: dict[str, object] = {}
    is_routed = any(hasattr(part, "_metadata_request") for part in parts_of(estimator))
    if table.is_weighted and takes_weights(estimator):
        keyword = _weight_keyword(estimator)
        keywords[keyword or "sample_weight"] = table.weights
        is_routed |= keyword is None
    for prefix, part in parts_given_every_row(estimator) if table.groups is not None else ():
        if takes_groups(part):
            keywords[f"{prefix}groups"] = table.groups
    with config_context(enable_metadata_routing=is_routed if keywords else None):
        if is_routed and keywords:
            keywords = {key.split("__")[-1]: rows for key, rows in keywords.items()}
            for part in parts_of(estimator):
                _make_open_requests(part)
        estimator.fit(X, y, **keywords)


def _weight_keyword(estimator: Any) -> str | None:
    """Find the keyword by which weights reach every predictor without routing."""
    if is_pipeline(estimator):
        name, last = estimator.steps[-1]
        inner = None if _resamples(estimator) else _weight_keyword(last)
        return inner and f"{name}__{inner}"
    if any(is_scikit_learns(estimator, *kinds) for kinds in _HANDING_ON_WEIGHTS):
        takes = all(_weight_keyword(member) == "sample_weight" for member in members(estimator))
    else:
        parameters = inspect.signature(estimator.fit).parameters
        takes_any = any(one.kind is one.VAR_KEYWORD for one in parameters.values())
        is_library = estimator.fit.__module__.startswith("sklearn.")
        takes = "sample_weight" in parameters or (takes_any and not is_library)
    return "sample_weight" if takes else None


def _routes_weights(estimator: Any) -> bool:
    if not hasattr(estimator, "get_metadata_routing") or _resamples(estimator):
        return False
    if type(estimator).__module__.startswith("sklearn.") and (inner := members(estimator)):
        return all(map(_routes_weights, inner))
    return "sample_weight" in inspect.signature(estimator.fit).parameters


def _resamples(estimator: Any) -> bool:
    """A sampler changes the rows, and the weights would no longer line up with them."""
    return is_pipeline(estimator) and any(is_sampler(step) for _, step in estimator.steps)


def _make_open_requests(part: Any) -> None:
    """Where the user has not said, predictors and scorers take the rows' data, and others not."""
    if not isinstance(routing := get_routing_for_object(part), MetadataRouter):
        for method in ("fit", "score"):
            requests = getattr(routing, method).requests
            unsaid = [name for name in ("sample_weight", "groups") if requests.get(name, 0) is None]
            if unsaid:
                wanted = dict.fromkeys(unsaid, hasattr(part, "predict"))
                getattr(part, f"set_{method}_request")(**wanted)
    elif getattr(part, "scoring", None) is not None:
        part.scoring = _weighted(part.scoring)


def _weighted(scoring: Any) -> Any:
    from sklearn.metrics import get_scorer

    if isinstance(scoring, dict | list | tuple | set):
        named = scoring if isinstance(scoring, dict) else {name: name for name in scoring}
        return {name: _weighted(scorer) for name, scorer in named.items()}
    scorer = get_scorer(scoring)
    is_open = get_routing_for_object(scorer).score.requests.get("sample_weight", 0) is None
    return scorer.set_score_request(sample_weight=True) if is_open else scorer
