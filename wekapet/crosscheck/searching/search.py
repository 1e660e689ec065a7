"""Looks among a family's variants for those that give the candidate's answers."""

import itertools
import time
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from wekapet.crosscheck.running.evidence import labels_differ
from wekapet.crosscheck.searching.family import UNCHANGED, Family, Variant
from wekapet.crosscheck.searching.trials import Trial
from wekapet.data.dataset import Bools, Floats
from wekapet.errors import ModelError, WekaError

MOST_SECONDS = 120
_MOST_FITS = 12
_FEW_TIES = 0.04


class OutOfTime(Exception):
    pass


class VariantSearch:
    """A variant fits a trial if every row is within ``slack``.

    With a solver's ``noise``, it fits if its mean difference is within that, and is a fifth of
    Weka's. Such a fit is rough: many settings give one.
    """

    def __init__(self, family: Family, slack: float, usual_gap: float, normalise: bool) -> None:
        self.family, self._slack, self._usual_gap = family, slack, usual_gap
        self._normalise, self.noise = normalise, family.solver_noise
        self._deadline = time.process_time() + MOST_SECONDS
        self._predictions: dict[tuple[Variant, Trial], Floats] = {}
        self.tried: dict[Variant, None] = {}

    def predict(self, variant: Variant, trial: Trial) -> Floats:
        """The variant's probabilities or, where it has none, values that match nothing."""
        if (variant, trial) not in self._predictions:
            if time.process_time() > self._deadline:
                raise OutOfTime
            try:
                with np.errstate(all="ignore"):
                    found = self.family.predict(self.family.settings(variant), trial)
            except (ModelError, WekaError, np.linalg.LinAlgError):
                found = None
            found = np.full(trial.expected.shape, np.nan) if found is None else found
            self._predictions[variant, trial] = np.where(np.isfinite(found), found, -1)
        return self._predictions[variant, trial]

    def given(self, trial: Trial) -> Floats:
        given = trial.answer.probabilities
        return given / given.sum(axis=1, keepdims=True).clip(1e-300) if self._normalise else given

    def gaps(self, found: Floats, trial: Trial) -> Floats:
        if trial.answer.labels_only:
            return (self._labels_differ(found, trial) | (found[:, 0] < 0)).astype(np.float64)
        largest: Floats = np.abs(found - self.given(trial)).max(axis=1)
        return largest

    def misses(self, variant: Variant, trial: Trial) -> Bools:
        return self.gaps(self.predict(variant, trial), trial) > self._row_slack(trial)

    def parted(self, one: Variant, other: Variant, trial: Trial, labels_only: bool) -> Bools:
        """The rows on which an answer could not be both variants'."""
        first, second = self.predict(one, trial), self.predict(other, trial)
        if labels_only:
            return labels_differ(first, second, self._tie)
        apart: Bools = np.abs(first - second).max(axis=1) > 2 * self._row_slack(trial)
        return apart

    def fits(self, variant: Variant, trials: Iterable[Trial]) -> bool:
        def matches(trial: Trial) -> bool:
            gaps = self.gaps(self.predict(variant, trial), trial)
            is_rough = self.noise and not trial.answer.labels_only
            return bool((gaps.mean() if is_rough else gaps.max()) <= self._row_slack(trial))

        return all(map(matches, trials))

    def mean_gap(self, variant: Variant, trials: Sequence[Trial]) -> float:
        return float(np.mean([self.gaps(self.predict(variant, t), t).mean() for t in trials]))

    def missed(self, variant: Variant, trials: Sequence[Trial]) -> int:
        return sum(int(self.misses(variant, trial).sum()) for trial in trials)

    def explore(self, trials: Sequence[Trial]) -> list[Variant]:
        """The simplest variants that fit, from a best-first search that changes a knob a step."""
        family = self.family
        # A later search starts from the best of the earlier ones, and has more rows to answer.
        most = len(self.tried) + family.most_variants // (3 if self.tried else 1)
        scores: dict[Variant, tuple[float, float]] = {}
        expanded: set[float] = set()
        earlier = sorted(self.tried, key=lambda one: self.mean_gap(one, trials[:1]))[:15]
        pending = [*earlier, *map(family.variant, family.starts()), *self._steps(UNCHANGED)]
        for turn in itertools.count():
            for variant in pending:
                self.tried[variant] = None
                # The factor keeps changes that gain next to nothing from leading the search.
                price = 1.1 ** len(variant)
                gap = self.mean_gap(variant, trials)
                scores[variant] = (gap * price, (self.missed(variant, trials) + gap) * price)
            if fitting := [variant for variant in pending if self.fits(variant, trials)]:
                return self._with_rivals(fitting, trials)
            open_ones = [one for one in scores if self.mean_gap(one, trials) not in expanded]
            if not open_ones or len(self.tried) > most or turn > most // 10:
                break
            best = min(open_ones, key=lambda one: scores[one][turn % 2])
            expanded.add(self.mean_gap(best, trials))
            tuned = self.tuned(best, trials)
            gains = self.mean_gap(tuned, trials) < self.mean_gap(best, trials) / 3
            pending = [tuned] if gains or self.fits(tuned, trials) else []
            if not self.fits(tuned, trials):
                leaps = (family.variant(dict(best) | dict(start)) for start in family.starts())
                pending += [one for one in (*self._steps(best), *leaps) if one not in scores]
                # The best number under other settings can make the right settings look wrong.
                starts = sorted(map(family.variant, family.starts()), key=lambda one: scores[one])
                pending += [self.tuned(one, trials) for one in starts[turn : turn + 1]]
        return []

    def _labels_differ(self, found: Floats, trial: Trial) -> Bools:
        """A variant that ties often would fit any labels, so its ties must go one way."""
        given = self.given(trial)
        if (np.diff(np.sort(found, axis=1)[:, -2:], axis=1) <= self._tie).mean() <= _FEW_TIES:
            return labels_differ(found, given, self._tie)
        slope = 1e-10 * np.arange(found.shape[1])
        ways = ((found + way * slope).argmax(axis=1) != given.argmax(axis=1) for way in (-1, 1))
        fewest: Bools = min(ways, key=np.count_nonzero)
        return fewest

    @property
    def _tie(self) -> float:
        return max(self._slack, 2 * self.family.solver_noise)

    def _row_slack(self, trial: Trial) -> float:
        if not self.noise or trial.answer.labels_only:
            return self._slack
        wekas = max(float(self.gaps(trial.expected, trial).mean()), self._usual_gap)
        return min(self.noise, wekas / 5)

    def _steps(self, variant: Variant) -> Iterator[Variant]:
        settings = self.family.settings(variant)
        yield variant
        for knob in self.family.knobs_in_play(settings):
            for value in knob.values:
                yield self.family.variant(settings | {knob.name: value})

    def _with_rivals(self, fitting: list[Variant], trials: Sequence[Trial]) -> list[Variant]:
        def simplest_first(variants: Iterable[Variant]) -> list[Variant]:
            ranked = sorted(
                dict.fromkeys(variants),
                key=lambda one: (self.family.is_loose(one), len(one), self.mean_gap(one, trials)),
            )
            return ranked[:_MOST_FITS]

        found = simplest_first(self._simplified(one, trials) for one in simplest_first(fitting))
        swaps = []
        for name in sorted(dict(found[0])):
            rest = self.family.without(found[0], name)
            numbers = self._numbers(rest)
            swaps += [
                # Another method, such as the m-estimate, may fit once its own number is tuned.
                self.tuned(other, trials) if set(self._numbers(other)) - set(numbers) else other
                for other in self._steps(rest)
            ]
        found += [self._simplified(one, trials) for one in swaps if self.fits(one, trials)]
        self.tried |= dict.fromkeys(found)
        return simplest_first(found)

    def _simplified(self, variant: Variant, trials: Sequence[Trial]) -> Variant:
        names = sorted(dict(variant))
        for dropped in (*itertools.combinations(names, 1), *itertools.combinations(names, 2)):
            if self.fits(simpler := self.family.without(variant, *dropped), trials):
                return self._simplified(simpler, trials)
        return variant

    def _numbers(self, variant: Variant) -> list[str]:
        """The settings that can be tuned."""
        settings = self.family.settings(variant)
        knobs = self.family.knobs_in_play(settings)
        return [knob.name for knob in knobs if knob.is_continuous and settings[knob.name] > 0]

    def tuned(self, variant: Variant, trials: Sequence[Trial]) -> Variant:
        """Gauss-Newton on the logarithms of its numbers, which are then rounded."""
        family, settings = self.family, self.family.settings(variant)
        names = self._numbers(variant)
        if not names or trials[0].answer.labels_only:
            return variant

        def at(logs: Floats) -> Variant:
            return family.variant(settings | dict(zip(names, np.exp(logs).tolist(), strict=True)))

        def residuals(logs: Floats) -> Floats:
            return np.concatenate(
                [self.predict(at(logs), t) - self.given(t) for t in trials]
            ).ravel()

        step = 0.1 if self.noise else 1e-5
        logs = np.log([float(settings[name]) for name in names])
        for _ in range(8):
            now = residuals(logs)
            slopes = np.array([residuals(logs + step * one) - now for one in np.eye(len(logs))])
            move = np.linalg.lstsq(slopes.T / step, now, rcond=1e-7)[0].clip(-2, 2)
            size = np.linalg.norm(now)
            shorter = (logs - move / part for part in (1, 3))
            moved = next((one for one in shorter if np.linalg.norm(residuals(one)) < size), logs)
            logs = moved
            if np.linalg.norm(residuals(moved)) >= 0.95 * size or size < 1e-12:
                break
        best = at(logs)
        if self.mean_gap(best, trials) >= self.mean_gap(variant, trials):
            return variant
        for name in names:
            best = self._rounded(best, name, trials)
        return best

    def _rounded(self, variant: Variant, name: str, trials: Sequence[Trial]) -> Variant:
        settings, gap = self.family.settings(variant), self.mean_gap(variant, trials)
        fitted, knob = self.fits(variant, trials), self.family.knobs[name]
        nearest = min(knob.values, key=lambda one: abs(one - settings[name]))
        for value in (knob.own, nearest, *(float(f"{settings[name]:.{n}g}") for n in (1, 2, 3, 4))):
            other = self.family.variant(settings | {name: value})
            is_near = self.mean_gap(other, trials) <= 1.5 * gap + max(self._slack, self.noise) / 10
            if is_near and (not fitted or self.fits(other, trials)):
                return other
        return variant
