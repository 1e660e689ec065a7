"""Tests what the search found on rows that it did not use, and claims no more than they show."""

from collections.abc import Sequence

import numpy as np

from wekapet.crosscheck.running.evidence import rows_differ
from wekapet.crosscheck.running.problem import Reference
from wekapet.crosscheck.searching.family import UNCHANGED, Family, Variant
from wekapet.crosscheck.searching.finding import Finding
from wekapet.crosscheck.searching.search import OutOfTime, VariantSearch
from wekapet.crosscheck.searching.trials import Bench, Trial
from wekapet.data.dataset import Floats
from wekapet.errors import ModelError, WekaError, counted

_MOST_SEARCHES = 6
_LEAST_GENERATED = 2
# Among so many variants, one will mend a few rows by luck.
_LEAST_MENDED = 5
# Tables made from fewer rows than this only repeat them.
_LEAST_ROWS = 30
_RIVALS_SHOWN = 4
# A rough fit shows a departure only if it is this many times worse without it.
_LEAST_GAIN = 3


def explain(family: Family, bench: Bench, slack: float, normalise: bool) -> Finding | None:
    """Find and test a cause. ``normalise`` first scales the candidate's rows to a sum of one."""
    search = VariantSearch(family, slack, float(bench.evidence.gaps.mean()), normalise)
    inquiry = _Inquiry(search, bench)
    try:
        found = inquiry.finding()
        if found and family.solves_exactly and not (found.command or inquiry.labels_only):
            search.noise = 0
            return inquiry.finding() or found
        return found
    except OutOfTime:
        text = "The search for a cause ran out of time. Try a sample of the rows."
        return Finding("out_of_time", text)


class _Inquiry:
    """Searches on the ``used`` trials and tests on the others, in turn, until a variant holds."""

    def __init__(self, search: VariantSearch, bench: Bench) -> None:
        self.search, self.family, self.bench = search, search.family, bench
        self.used = [bench.first]
        given = bench.evidence.given
        self.labels_only = given.labels_only
        self.is_all_or_nothing = bool(np.isin(given.probabilities, (0, 1)).all())

    @property
    def unused(self) -> list[Trial]:
        return [one for one in (*self.bench.folds, *self.bench.generated) if one not in self.used]

    def finding(self) -> Finding | None:
        if not self._mirrors_weka():
            return None
        on_folds: list[list[Variant]] = []
        for _ in range(_MOST_SEARCHES):
            if not (found := self.search.explore(self.used)):
                break
            fitting = [one for one in found if self.search.fits(one, self.bench.folds)]
            on_folds += [fitting] if fitting and not self.is_all_or_nothing else []
            fitting = [one for one in fitting if self.search.fits(one, self.bench.generated)]
            if survivors := self._challenged(fitting):
                return self._stated(survivors) if UNCHANGED not in survivors else None
            # Each search must also fit what refuted the last, and needs new rows to confirm it.
            refuting = [one for one in self.unused if not self.search.fits(found[0], [one])]
            self.used += refuting[:1]
        before = self.search.missed(UNCHANGED, self.bench.generated)
        for fitting in on_folds:
            is_near = self.search.missed(fitting[0], self.bench.generated) <= before / 20
            if UNCHANGED not in fitting and (self.family.is_smooth or is_near):
                return self._stated(fitting, on_folds_only=True)
        return self._in_part()

    def _mirrors_weka(self) -> bool:
        """Whether the family imitates Weka here. If not, its own error would pass for a cause."""

        def agrees(trial: Trial, expected: Floats) -> bool:
            gaps = np.abs(self.search.predict(UNCHANGED, trial) - expected).max(axis=1)
            return bool(np.quantile(gaps, 0.8) <= max(1e-9, 5 * self.family.solver_noise))

        if agrees(self.bench.first, self.bench.first.expected):
            return True
        # On classes that barely overlap, two right solvers stop at different places.
        table, model = self.bench.unused_tables[0], self.bench.evidence.model
        return self.family.solver_noise > 0 and agrees(
            table, Reference.of(model, table.data, table.split).probabilities
        )

    def _challenged(self, fitting: list[Variant]) -> list[Variant]:
        """The variants that still fit after reruns on the generated tables that part them most."""
        passed = 0
        while fitting and self.bench.can_generate:
            best, *rivals = self._leading(fitting)
            others = rivals + [self.family.without(best, name) for name in self._unshown(best)]

            def parts(table: Trial, best: Variant = best, others: list[Variant] = others) -> int:
                rows = (self.search.parted(best, one, table, self.labels_only) for one in others)
                return sum(min(int(apart.sum()), _LEAST_MENDED) for apart in rows)

            table = max(self.bench.unused_tables, key=parts)
            if passed >= _LEAST_GENERATED + self.is_all_or_nothing and not parts(table):
                break
            if (trial := self.bench.run_generated(table)) is None:
                continue
            left = [one for one in fitting if self.search.fits(one, [trial])]
            if not left and trial.answer.warning:
                # A solver that gave up there says nothing about its settings.
                self.bench.generated.remove(trial)
                continue
            fitting, passed = left, passed + 1
        return fitting

    def _leading(self, fitting: list[Variant]) -> list[Variant]:
        """Drop the variants that only add to another, or that are loose."""
        kept = [one for one in fitting if not self.family.is_loose(one)] or fitting
        return [one for one in kept if not any(other < one for other in kept)]

    def _unshown(self, variant: Variant) -> list[str]:
        """The departures without which the variant would fit the unused rows just as well."""
        return [
            name
            for name in sorted(dict(variant))
            if self.search.fits(self.family.without(variant, name), self.unused)
        ]

    def _stated(self, fitting: list[Variant], on_folds_only: bool = False) -> Finding | None:
        best, *rivals = self._leading(fitting)
        unused = [one for one in self.unused if not (on_folds_only and one.is_generated)]
        mended = self.search.missed(UNCHANGED, unused)
        if self.is_all_or_nothing and mended < 2 * _LEAST_MENDED:
            return None
        if self.search.noise:
            # Only Weka itself can show that a rough fit is exact.
            exact = (one for one in (best, *rivals)[:_RIVALS_SHOWN] if self._command(one, unused))
            if self.labels_only or (shown := next(exact, None)) is None:
                return self._roughly_stated(best, rivals, unused)
            best, rivals = shown, []
        causes, unshown = self.family.causes(best), self._unshown(best)
        sure = [
            name
            for name, text in causes.items()
            if name not in unshown and all(self.family.causes(r).get(name) == text for r in rivals)
        ]
        doubt = self._doubt(unused, mended, on_folds_only)
        name = self.family.name(self.family.settings(best))
        rows = counted(sum(len(one.asked) for one in unused), "row")
        if is_confirmed := bool(sure) and not doubt:
            made = sum(len(one.asked) for one in unused if one.is_generated)
            text = (
                f"Equal to {name}: {'; '.join(causes[n] for n in sure)}. "
                f"Confirmed on {rows} that the search did not use, {made:,} of them generated."
            )
            if rest := [cause for key, cause in causes.items() if key not in sure]:
                text += f" The rest is consistent with this: {'; '.join(rest)}."
        else:
            also = f"also fits {rows} that the search did not use, but " if unused else ""
            text = (
                f"The answers are consistent with {name}: {'; '.join(causes.values())}. That "
                f"{also}is not confirmed: {doubt or 'no rerun tells it from the others'}."
            )
        shared = sure if is_confirmed else []
        others = [
            "; ".join(cause for key, cause in self.family.causes(one).items() if key not in shared)
            for one in rivals
            if self.family.causes(one) != causes
        ]
        others = list(dict.fromkeys(others))
        if others:
            text += f" These fit as well: {' | '.join(others[:_RIVALS_SHOWN])}"
            more = len(others) - _RIVALS_SHOWN
            text += f" | and {more} more." if more > 0 else "."
        return Finding(
            "ties" if list(causes) == ["tied_columns"] else "configuration",
            text,
            "confirmed" if is_confirmed else "consistent",
            sure if is_confirmed else list(causes),
            others,
            self._command(best, unused),
        )

    def _roughly_stated(
        self, best: Variant, rivals: list[Variant], unused: list[Trial]
    ) -> Finding | None:
        """What all the rough fits share and need. It has no number, which a rival would change."""
        family, search, trials = self.family, self.search, unused or self.used

        def causes(variant: Variant) -> dict[str, str]:
            plain = family.causes(family.without(variant, *family.confounded))
            is_changed = any(name in family.confounded for name, _ in variant)
            return ({"regularisation": family.confounded_text} if is_changed else {}) | plain

        def is_needed(name: str) -> bool:
            if name == "regularisation":
                simpler = family.without(best, *family.confounded)
            else:
                simpler = search.tuned(family.without(best, name), self.used)
            return search.mean_gap(simpler, trials) > _LEAST_GAIN * search.mean_gap(best, trials)

        shared = {
            name: text
            for name, text in causes(best).items()
            if all(causes(one).get(name) == text for one in rivals) and is_needed(name)
        }
        text = (
            f"Within a solver's tolerance, the answers are consistent with this: "
            f"{'; '.join(shared.values())}. The fit is not exact, so other departures may hide in "
            "it, and it gives no numbers."
        )
        text += " Tighten your solver's tolerance to get them." if family.solves_exactly else ""
        return Finding("configuration", text, "consistent", list(shared)) if shared else None

    def _doubt(self, unused: Sequence[Trial], mended: int, on_folds_only: bool) -> str:
        if self.is_all_or_nothing:
            return (
                "other faults can give the same labels, and there are no probabilities but 0 and 1"
            )
        if not self.bench.evidence.candidate.can_rerun:
            return "a file of predictions cannot be rerun"
        if on_folds_only:
            return "on generated rows the candidate departs in some further way"
        if not any(one.is_generated for one in unused):
            return "no generated table was left on which the candidate ran"
        if mended < _LEAST_MENDED or len(self.bench.evidence.problem.data) < _LEAST_ROWS:
            return "too few rows show it"
        return ""

    def _command(self, variant: Variant, unused: Sequence[Trial]) -> str | None:
        """The variant's command line, if a check against it would agree."""
        if (command := self.family.command(self.family.settings(variant))) is None:
            return None
        tolerance = self.bench.evidence.tolerance
        trials = [*self.bench.all_folds, *(one for one in unused if one.is_generated)]
        try:
            differs = any(
                rows_differ(t.by_weka(command), t.answer, tolerance).any() for t in trials
            )
        except (ModelError, WekaError):
            return None
        return None if differs else command

    def _in_part(self) -> Finding | None:
        """Departures that single rows bear out, though no variant fits every row."""
        if self.family.solver_noise or self.is_all_or_nothing:
            return None
        search = self.search
        best = min(search.tried, key=lambda one: (search.missed(one, self.used[:1]), len(one)))
        causes = {
            name: text
            for name, text in self.family.causes(best).items()
            if self.family.knobs[name].leaves_a_mark
            and self._is_borne_out(best, name, self.bench.folds[1:])
        }
        if causes and (generated := self.bench.some_generated(_LEAST_GENERATED)):
            causes = {n: t for n, t in causes.items() if self._is_borne_out(best, n, generated)}
        if not causes:
            return None
        trials = [*self.bench.folds, *self.bench.generated]
        before, after = (search.missed(one, trials) for one in (UNCHANGED, best))
        text = (
            f"In part, the answers are consistent with this: {'; '.join(causes.values())}. "
            f"Something else departs too: the nearest variant leaves {after:,} of the {before:,} "
            "rows that differ, generated ones included."
        )
        return Finding("configuration", text, "consistent", list(causes), in_part=True)

    def _is_borne_out(self, variant: Variant, name: str, trials: Sequence[Trial]) -> bool:
        """Where the departure matters, most rows have it and next to none lack it."""
        other, parted, lacking = self.family.without(variant, name), 0, 0
        having = [np.empty(0)]
        for trial in trials:
            rows = self.search.parted(variant, other, trial, labels_only=False)
            parted += int(rows.sum())
            lacking += int((rows & ~self.search.misses(other, trial)).sum())
            having.append(self.search.given(trial)[rows & ~self.search.misses(variant, trial), 0])
        shown = np.concatenate(having)
        is_varied = len(np.unique(shown.round(9))) >= _LEAST_MENDED
        return is_varied and len(shown) >= parted / 2 and lacking <= parted / 50
