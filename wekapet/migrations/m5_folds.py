"""Finds the folds that a release before 0.4 may have got wrong, through the fault in Weka's M5.

The fault struck where the target did not reach M5 as the last column. A study keeps no fitted
model, so this goes by the model's definition and the table's layout.
"""

import re
from collections.abc import Mapping
from typing import Any

from wekapet.jvm.versions.jars import has_m5_fault
from wekapet.study.storing.record import MAY_BE_WRONG, Record

# With -R the leaves have no coefficients. ClassificationViaRegression uses M5P by default.
_M5 = re.compile(r"\bM5(P|Rules)\b(?!( --)?( -[NU])* -R\b)|\bClassificationViaRegression(?!.* -W )")
_FILTER = re.compile(r"""(?:weka\.filters\.|-F \\*"?|WekaFilter\(classname=')[a-z.]*([A-Z]\w+)""")
_KEEPS_TARGET_LAST = re.compile(
    r"AllFilter|AttributeSelection|Center|(PKI)?Discretize|MathExpression|MultiFilter|Normalize"
    r"|NominalToBinary|Numeric\w+|PrincipalComponents|Randomize|RandomProjection|Remove\w*"
    r"|ReplaceMissing\w+|Resample|Standardize"
)
# Remove -V gives the columns in the order in which they are named.
_REORDERS = re.compile(r"Remove( -R \S+)? -V")


def mark_doubtful_folds(record: Record) -> None:
    """Mark them in a study of a version before 4."""
    manifest = record.manifest
    for (dataset, model), results in record.results.items():
        entry = manifest["models"][model]
        if record.is_imported or entry.get("imported"):
            continue
        jars = [jar["version"] for jar in entry.get("weka_jars", ())]
        has_fault = any(map(has_m5_fault, jars or [manifest["versions"]["weka"]]))
        if has_fault and _may_be_struck(entry["definition"], manifest["datasets"][dataset]):
            for result in results.values():
                result.facts.measures[MAY_BE_WRONG] = 1.0


def _may_be_struck(definition: str, dataset: Mapping[str, Any]) -> bool:
    # Version 1 has no class_index, as it moved the class last.
    stays_last = (
        dataset.get("class_index", dataset["columns"]) == dataset["columns"]
        and all(map(_KEEPS_TARGET_LAST.fullmatch, _FILTER.findall(definition)))
        and not _REORDERS.search(definition)
    )
    return bool(_M5.search(definition)) and not stays_last
