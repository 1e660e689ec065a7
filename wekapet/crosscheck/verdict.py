"""The outcome of a check, for people and for programs."""

from dataclasses import asdict, dataclass, field

from wekapet.crosscheck.searching.finding import Finding
from wekapet.crosscheck.searching.trials import MOST_RERUNS
from wekapet.crosscheck.shrinking import Shrunk
from wekapet.crosscheck.structure.departure import Departure
from wekapet.crosscheck.structure.edges import DifferingEdge
from wekapet.errors import counted, printable
from wekapet.option_names import option
from wekapet.report.as_json import strict_json
from wekapet.report.document import number
from wekapet.sharing import without_folders

_MOST_VALUES = 12
_SPEAK_FOR_THEMSELVES = ("noise", "not_converged", "out_of_time", "not_searched")


@dataclass(frozen=True)
class WorstRow:
    repeat: int
    fold: int
    row: int
    actual: str
    values: dict[str, str]
    weka: dict[str, float]
    candidate: dict[str, float] | str
    paths: list[str]

    def top_classes(self, answer: dict[str, float] | str) -> str:
        """One side's answer, for the classes that either side rates highest."""
        if isinstance(answer, str):
            return answer
        other = {} if isinstance(self.candidate, str) else self.candidate
        top = sorted(self.weka, key=lambda name: -max(self.weka[name], other.get(name, 0)))[:6]
        return ", ".join(f"{name} {answer[name]:.6g}" for name in self.weka if name in top)


@dataclass(frozen=True)
class Verdict:
    """The outcome of a check, which is true if the candidate agrees.

    The differences are None if it failed or gave labels only. ``cll`` and ``auc`` or, for a
    numeric target, ``rmse`` are means per fold: Weka's, then the candidate's.
    """

    against: str
    agrees: bool
    tolerance: float
    failure: str | None = None
    rows: int = 0
    rows_differing: int = 0
    largest_difference: float | None = None
    mean_difference: float | None = None
    labels_differing: int = 0
    label_share: float = 0.0
    cll: tuple[float, float] | None = None
    auc: tuple[float, float] | None = None
    worst_rows: list[WorstRow] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    trees_compared: int = 0
    departure: Departure | None = None
    minimized: Shrunk | None = None
    edge: DifferingEdge | None = None
    reruns: int = 0
    rmse: tuple[float, float] | None = None
    takes_tree: bool = False
    remarks: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return self.agrees

    def to_json(self) -> str:
        """Strict JSON: infinities are the strings "inf" and "-inf", and NaN is null."""
        fields = {"format": "wekapet-verdict", "version": 1, **asdict(self)}
        for name in ("against", "failure", "findings", "minimized"):
            fields[name] = without_folders(fields[name])
        return strict_json(fields)

    def __repr__(self) -> str:
        if self.failure is not None:
            lines = f"FAILED: the candidate gave no answer on {self.failure}".splitlines()
        else:
            lines = [
                *self._summary(),
                *self._diagnosis(),
                *self._trees(),
                *self._rows(),
                *self._shrunk(),
            ]
        lines += ["", "Remarks", *(f"  - {text}" for text in self.remarks)] if self.remarks else []
        return "\n".join(map(printable, lines))

    def _summary(self) -> list[str]:
        outcome = "AGREES with" if self.agrees else "DIFFERS from"
        lines = [f"{outcome} {self.against} on {counted(self.rows, 'test row')}."]
        if self.largest_difference is not None:
            lines.append(
                f"  {'Values' if self.rmse else 'Probabilities'}: largest difference "
                f"{self.largest_difference:.3g}, mean {self.mean_difference:.3g}; "
                f"{self.rows_differing:,} rows beyond {self.tolerance:.3g}"
            )
        if self.rmse:
            return [*lines, "  RMSE per fold: Weka {:.6g}, candidate {:.6g}".format(*self.rmse)]
        only = "; the candidate gave labels only" if self.largest_difference is None else ""
        lines.append(
            f"  Labels: {self.labels_differing:,} differ ({self.label_share:.1%}), ties aside{only}"
        )
        for name, pair, decimals in (("CLL", self.cll, 3), ("AUC", self.auc, 4)):
            if pair is not None:
                weka, own, gap = (number(value, decimals) for value in (*pair, pair[1] - pair[0]))
                lines.append(f"  {name} per fold: Weka {weka}, candidate {own}, change {gap}")
        return lines

    def _diagnosis(self) -> list[str]:
        if self.agrees or not self.rows_differing:
            return []
        reruns = f" ({counted(self.reruns, 'rerun')}, of at most {MOST_RERUNS})"
        lines = ["", f"Diagnosis{reruns if self.reruns else ''}"]
        if all(
            one.certainty == "observed" and one.kind not in _SPEAK_FOR_THEMSELVES
            for one in self.findings
        ):
            lines.append("  - No known cause fits the evidence.")
        for finding in self.findings:
            lines.append(f"  - {finding.text}")
            if finding.command:
                lines.append(f"    Weka gives your answers with: {finding.command}")
        return lines

    def _trees(self) -> list[str]:
        if (edge := self.edge) is not None:
            weka, own = (
                "none" if one is None else repr(one) for one in (edge.weka, edge.candidate)
            )
            return [
                "",
                f"The network first departs at {edge.column!r} "
                f"(repeat {edge.repeat}, fold {edge.fold}).",
                f"  Besides the class, its parent is {weka} in Weka and {own} in the candidate.",
                f"  {edge.reason}",
            ]
        if (at := self.departure) is None:
            if self.trees_compared:
                return [f"  Trees: all {self.trees_compared} equal Weka's"]
            advice = (
                "To see where your tree first departs, hand it over: by a tree_json() method, a "
                f"command's {{tree}} or {option('tree', of='check')}. docs/formats.md has its form."
            )
            return ["", advice] if self.takes_tree and not self.agrees else []
        width = max(len("Column"), *(len(score.column) for score in at.columns))
        lines = [
            "",
            f"The tree first departs at depth {at.depth} (repeat {at.repeat}, fold {at.fold}), "
            f"where {at.weight:g} training rows have: {at.node}",
            f"  J48 {at.weka}; the candidate {at.candidate}.",
            f"  {at.reason}",
            f"  {'Column':<{width}}    Gain  Gain ratio    Gini",
        ]
        for score in at.columns:
            scores = (
                f"{score.information_gain:.4f}  {score.gain_ratio:10.4f}  {score.gini or 0:.4f}"
            )
            cut = "" if score.threshold is None else f"  at {score.threshold:.6g}"
            lines.append(
                f"  {score.column:<{width}}  {scores + cut if score.can_split else 'no split'}"
            )
        return lines

    def _rows(self) -> list[str]:
        lines = ["", "Worst rows"] if self.worst_rows else []
        actual = "actual" if self.rmse else "class"
        for one in self.worst_rows:
            values = [f"{name}={value}" for name, value in one.values.items()]
            more = [f"and {len(values) - _MOST_VALUES} more"] if len(values) > _MOST_VALUES else []
            lines += [
                f"  Row {one.row} (repeat {one.repeat}, fold {one.fold}; {actual} {one.actual})",
                f"    values     {', '.join(values[:_MOST_VALUES] + more)}",
                *(f"    path       {path}" for path in one.paths),
                f"    Weka       {one.top_classes(one.weka)}",
                f"    candidate  {one.top_classes(one.candidate)}",
            ]
        return lines

    def _shrunk(self) -> list[str]:
        if (small := self.minimized) is None:
            return []
        size = (
            f"{counted(small.training_rows, 'training row')} and {counted(small.columns, 'column')}"
        )
        end = (
            "" if small.complete else f" The budget ran out; raise {option('budget', of='check')}."
        )
        return ["", f"Wrote {small.path}: {size}, in {small.runs} of {small.budget} runs.{end}"]
