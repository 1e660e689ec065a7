"""A model's probabilities over the plane, for the generated problems whose truth is known."""

from typing import Any

import numpy as np
import pandas as pd

from wekapet.data import frames, synthetic
from wekapet.errors import DataError
from wekapet.models.asking import parse_model
from wekapet.models.wrappers.preprocessing import Preprocessed
from wekapet.plots.style import axis, literal

_STEPS = 120


def probability_surface(
    data: str, model: Any = None, *, preprocess: bool = False, ax: Any = None
) -> Any:
    """The probability of the second class over the unit square.

    Parameters
    ----------
    data : str
        A generated plane, such as "synthetic:waves".
    model : str or classifier, optional
        It is fitted on all of ``data``. The default draws the truth.
    preprocess : bool, default False
        Put the model behind the ten bins of `Preprocessed`.
    ax : matplotlib Axes, optional
        Where to draw. The default is a new figure. The axes are returned.
    """
    kind = synthetic.parse(data).kind
    if kind not in synthetic.PLANES:
        raise DataError(f"{data} is not in the plane. Choose from {', '.join(synthetic.PLANES)}.")
    steps = (np.arange(_STEPS) + 0.5) / _STEPS
    x, y = (grid.ravel() for grid in np.meshgrid(steps, steps))
    if model is None:
        surface, title = synthetic.PLANES[kind](x, y), "Truth"
    else:
        table, classifier = synthetic.generate(data), (spec := parse_model(model)).classifier()
        classifier = Preprocessed(classifier) if preprocess else classifier
        classifier.fit(frames.to_frame(table), frames.to_labels(table))
        surface = classifier.predict_distribution(pd.DataFrame({"x": x, "y": y})).to_numpy()[:, 1]
        title = spec.name if isinstance(model, str) else type(model).__name__
    ax = axis(ax, (4.2, 4.2))
    image = surface.reshape(_STEPS, _STEPS)
    ax.imshow(image, origin="lower", extent=(0, 1, 0, 1), vmin=0, vmax=1, cmap="cividis")
    ax.set(xticks=[0, 1], yticks=[0, 1])
    ax.set_title(literal(title), fontsize="medium")
    return ax
