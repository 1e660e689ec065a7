"""Causes of a disagreement, in the order in which they are looked for."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from wekapet.crosscheck import symptoms
from wekapet.crosscheck.families.recognising import family_of
from wekapet.crosscheck.running.answers import Answer
from wekapet.crosscheck.running.evidence import Evidence, rows_differ
from wekapet.crosscheck.searching import noise
from wekapet.crosscheck.searching.confirming import explain
from wekapet.crosscheck.searching.family import Family
from wekapet.crosscheck.searching.finding import Finding
from wekapet.crosscheck.searching.generated import USUAL_SHAPES
from wekapet.crosscheck.searching.trials import Bench
from wekapet.metrics.forecasts import SUM_TOLERANCE

_NOT_SEARCHED = Finding("not_searched", "No cause was looked for, as none is known for this model.")


def diagnose(evidence: Evidence) -> tuple[list[Finding], int]:
    """The findings, and how often the candidate was run again for them."""
    if not evidence.problem.data.schema.classes:
        return [_NOT_SEARCHED, *_warnings(evidence)], 0
    if evident := [*_class_order(evidence), *filter(None, [noise.rounding(evidence)])]:
        return evident, 0
    findings = list(_sums(evidence))
    if findings and findings[0].causes:
        return findings, 0
    family = family_of(evidence.model, evidence.problem.data)
    solver_noise = family.solver_noise if family else 0.0
    bench = Bench(evidence, family.table_shapes if family else USUAL_SHAPES)
    cause = _cause(family, bench, sums_are_off=bool(findings))
    ignored = None if cause and cause.is_whole else symptoms.ignored_columns(bench)
    causes = [ignored] if ignored and ignored.is_whole else [*filter(None, [cause, ignored])]
    findings += [*_warnings(evidence), *causes]
    if causes and causes[0].is_whole:
        if causes[0].kind == "configuration":
            findings += symptoms.confinement(bench, is_explained=True)
    else:
        findings += [_NOT_SEARCHED] if family is None else []
        findings += symptoms.confinement(bench, is_explained=False)
        if not any(finding.kind == "missing_values" for finding in findings):
            findings += symptoms.without_missing_values(bench)
        order_is_free = solver_noise > 0 or (family is not None and family.follows_column_order)
        findings += symptoms.instability(bench, try_reversed=not order_is_free)
    return findings, bench.reruns


def _cause(family: Family | None, bench: Bench, sums_are_off: bool) -> Finding | None:
    if family is None:
        return noise.numerical_noise(bench, 0)
    found = _departures(family, bench, sums_are_off)
    if found is not None and found.is_whole:
        return found
    return noise.numerical_noise(bench, family.solver_noise) or family.last_resort(bench) or found


def _departures(family: Family, bench: Bench, sums_are_off: bool) -> Finding | None:
    evidence = bench.evidence
    # Under a generous tolerance, a wrong variant would fit as well as the right one.
    slack = max(1e-9, min(evidence.tolerance, float(evidence.gaps.max()) / 50))
    if evidence.given.labels_only:
        slack = max(1e-9, evidence.tolerance)
    elif (decimals := noise.decimals_given(evidence)) is not None and decimals > 2:
        slack = max(slack, 0.51 * 10.0**-decimals)
    found = explain(family, bench, slack, normalise=False)
    is_open = sums_are_off and (found is None or not found.is_whole)
    if is_open and (scaled := explain(family, bench, slack, normalise=True)):
        return replace(scaled, text=f"Once they are normalised: {scaled.text}", command=None)
    return found


def _warnings(evidence: Evidence) -> Iterator[Finding]:
    if said := [one.warning for one in evidence.answers if one.warning]:
        folds = f"{len(said):,} of {len(evidence.answers):,} folds"
        text = f"On {folds}, the candidate itself warned: {said[0]}. Allow it more iterations."
        yield Finding("not_converged", text)


def _sums(evidence: Evidence) -> Iterator[Finding]:
    given = evidence.given.probabilities
    sums = given.sum(axis=1)
    off = np.abs(sums - 1) > max(SUM_TOLERANCE, evidence.tolerance * given.shape[1])
    if off.any():
        text = (
            f"{off.sum():,} of {len(sums):,} rows do not sum to one: "
            f"the sums run from {sums.min():.4g} to {sums.max():.4g}."
        )
        if (sums > 0).all():
            normalised = Answer(given / sums[:, None])
            if not rows_differ(evidence.expected, normalised, evidence.tolerance).any():
                text += " Normalised, they equal Weka's."
                yield Finding("sums", text, "confirmed", ["normalising"])
                return
        yield Finding("sums", text)


def _class_order(evidence: Evidence) -> Iterator[Finding]:
    expected, given = evidence.expected, evidence.given.probabilities
    costs = np.array([np.abs(expected - column[:, None]).sum(axis=0) for column in given.T])
    _, holds = linear_sum_assignment(costs - 1e-9 * np.eye(len(costs)))
    if len(expected) > 1 and evidence.is_matched_by(expected[:, holds]):
        classes = evidence.problem.data.schema.classes
        moves = [
            f"your {classes[at]!r} is Weka's {classes[own]!r}"
            for at, own in enumerate(holds)
            if at != own
        ]
        listed = ", ".join(moves[:6])
        if evidence.given.labels_only:
            text = f"The labels are consistent with classes in another order: {listed}."
            yield Finding("class_order", text, "consistent", ["class_order"])
        else:
            text = f"The class columns are in another order: {listed}."
            yield Finding("class_order", text, "confirmed", ["class_order"])
