"""What the figures have in common. A model differs in shape as well as in colour."""

from collections.abc import Sequence
from typing import Any

from wekapet.errors import printable
from wekapet.study.analysing.labels import short_labels
from wekapet.study.analysing.results import Results
from wekapet.trees.drawing.pictures import COLOURS

# The first eight suit colour-blind readers.
_COLOURS = (*COLOURS, "#7B3294", "#8C510A", "#B2DF3A", "#E7298A", "#002B7F", "#00C8C8", "#B2182B")
_MARKERS = "os^DvPX<>*hpd"
# The width of one column of a two-column paper.
COLUMN_INCHES = 3.3
GUIDE = {"color": "black", "lw": 0.7, "ls": "--"}


def literal(text: str) -> str:
    """Escape a user's text, as Matplotlib reads what is between dollar signs as mathematics."""
    return printable(text).replace("$", r"\$")


def axis(ax: Any, size: tuple[float, float] = (6.4, 4.4)) -> Any:
    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(figsize=size, layout="constrained")
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def label_of(results: Results, model: str) -> str:
    return literal(short_labels(results.models)[model])


def look_at(position: int) -> dict[str, Any]:
    return {
        "color": _COLOURS[position % len(_COLOURS)],
        "marker": _MARKERS[position % len(_MARKERS)],
    }


def look_of(results: Results, model: str) -> dict[str, Any]:
    return look_at(results.models.index(model))


def legend(owner: Any, handles: Sequence[Any], labels: Sequence[str], **place: Any) -> None:
    """Give an axis or a figure a legend. By default it is at the right of the axis."""
    if handles:
        place = place or {"loc": "upper left", "bbox_to_anchor": (1.01, 1)}
        box = owner.legend(
            handles, ["label"] * len(labels), frameon=False, fontsize="small", **place
        )
        # Set afterwards, because Matplotlib drops a label that starts with an underscore.
        for text, label in zip(box.get_texts(), labels, strict=True):
            text.set_text(label)


def legend_below(figure: Any) -> None:
    """Replace the axes' legends, which must all be the same, with one below the figure."""
    boxes = [box for ax in figure.axes if (box := ax.get_legend()) is not None]
    if boxes:
        names = [text.get_text() for text in boxes[0].get_texts()]
        inches = boxes[0].get_texts()[0].get_fontsize() / 72
        columns = max(int(figure.get_figwidth() / inches / (4.8 + 0.6 * max(map(len, names)))), 1)
        figure.set_figheight(figure.get_figheight() + 1.7 * inches * -(-len(names) // columns))
        legend(figure, boxes[0].legend_handles, names, loc="outside lower center", ncols=columns)
    for box in boxes:
        box.remove()
