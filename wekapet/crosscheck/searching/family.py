"""A learner with the ways in which other implementations of it usually depart from Weka's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from wekapet.crosscheck.searching.finding import Finding
from wekapet.crosscheck.searching.generated import USUAL_SHAPES
from wekapet.crosscheck.searching.trials import Bench, Trial
from wekapet.data.dataset import Floats

Settings = Mapping[str, Any]
# A variant is a possible implementation: the settings in which it is not the reference model.
Variant = frozenset[tuple[str, Any]]
UNCHANGED: Variant = frozenset()


@dataclass(frozen=True)
class Knob:
    """One thing that an implementation may do otherwise. ``own`` is the reference model's way.

    ``texts`` say what each value means, and may quote settings in braces. A number has one text,
    under None, and ``usual`` values to try; the search tunes it further if it ``is_continuous``.
    The knob applies only ``under`` that setting of another. A ``loose`` value adapts itself to the
    candidate's answer, so it counts only where no other fits. A knob ``leaves_a_mark`` if single
    rows show it beyond chance, even when another departure is still unknown. One with no
    ``texts`` makes no difference on this data, and stays as it is.
    """

    name: str
    own: Any
    texts: Mapping[Any, str]
    usual: Sequence[Any] = ()
    is_continuous: bool = False
    under: tuple[str, Any] | None = None
    loose: Sequence[Any] = ()
    leaves_a_mark: bool = False

    @property
    def values(self) -> list[Any]:
        named = [value for value in self.texts if value is not None]
        return list(dict.fromkeys([self.own, *named, *self.usual]))


def number_knob(
    name: str, own: float, text: str, usual: Sequence[float], under: tuple[str, Any] | None = None
) -> Knob:
    return Knob(name, own, {None: text}, usual, True, under, leaves_a_mark=True)


class Family:
    """A subclass lists its knobs, and predicts as an implementation with any settings would."""

    title = ""
    # The mean difference that two right solvers may show. Zero where the arithmetic is direct.
    solver_noise = 0.0
    # Whether its own solver reaches the optimum, and so can equal a candidate's that does.
    solves_exactly = False
    # Knobs that can stand in for each other within that noise, and all that may be said of them.
    confounded: tuple[str, ...] = ()
    confounded_text = ""
    # Whether answers vary so finely that equal ones on every fold cannot be chance.
    is_smooth = False
    # Whether right implementations may well change their answers with the order of the columns.
    follows_column_order = False
    most_variants = 900
    table_shapes = USUAL_SHAPES

    def __init__(self, knobs: Sequence[Knob]) -> None:
        self.knobs = {knob.name: knob for knob in knobs}

    def predict(self, settings: Settings, trial: Trial) -> Floats | None:
        """The trial's probabilities under these settings, or None if they do not go together."""
        raise NotImplementedError

    def starts(self) -> Iterator[Settings]:
        """Usual mixes of settings, which a search that changes one at a time might miss."""
        return iter(())

    def command(self, settings: Settings) -> str | None:
        """The Weka command line with these settings, if there is one."""
        return None

    def name(self, settings: Settings) -> str:
        return f"{self.title} with other settings"

    def last_resort(self, bench: Bench) -> Finding | None:
        """Look for a cause that no variant can imitate, once the search has found none."""
        return None

    def settings(self, variant: Variant) -> dict[str, Any]:
        return {name: knob.own for name, knob in self.knobs.items()} | dict(variant)

    def variant(self, changes: Settings) -> Variant:
        settings = self.settings(UNCHANGED) | dict(changes)
        return frozenset(
            (knob.name, settings[knob.name])
            for knob in self.knobs_in_play(settings)
            if knob.texts and settings[knob.name] != knob.own
        )

    def without(self, variant: Variant, *names: str) -> Variant:
        return self.variant({name: value for name, value in variant if name not in names})

    def knobs_in_play(self, settings: Settings) -> list[Knob]:
        return [
            knob
            for knob in self.knobs.values()
            if knob.under is None or settings.get(knob.under[0]) == knob.under[1]
        ]

    def changes_only(self, settings: Settings, *names: str) -> bool:
        return all(name in names for name, _ in self.variant(settings))

    def is_loose(self, variant: Variant) -> bool:
        return any(value in self.knobs[name].loose for name, value in variant)

    def causes(self, variant: Variant) -> dict[str, str]:
        """A sentence for each changed knob, except for a number that another sentence quotes."""
        settings, changed = self.settings(variant), dict(variant)
        texts = {
            knob.name: knob.texts.get(settings[knob.name]) or knob.texts[None]
            for knob in self.knobs_in_play(settings)
            if knob.name in changed
        }
        quoted = {
            name
            for key, text in texts.items()
            for name in re.findall(r"\{(\w+)", text)
            if name != key
        }
        return {
            name: text.format(**settings, own=self.knobs[name].own)
            for name, text in texts.items()
            if name not in quoted
        }
