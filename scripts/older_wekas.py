"""Saves every built-in scheme with an older Weka, and opens each with and without that jar.

    python scripts/older_wekas.py JAR FOLDER

Each classifier, filter, attribute evaluator and search, kernel and neighbour search is tried as it
comes and with each of its switches, on every table that it accepts. FOLDER keeps the models, and
outcomes.csv. It prints the counts, and each model that answers otherwise with no warning.
"""

import pickle
import sys
from pathlib import Path
from typing import Any

import pandas as pd

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from tests.jvm.versions import survey
from tests.jvm.versions.own_process import run_jobs
from wekapet.jvm.versions.jars import class_names, named_jar

_PACKAGES = ("classifiers", "filters", "attributeSelection", "core", "estimators", "clusterers")
_SELECTING = "weka.classifiers.meta.AttributeSelectedClassifier"
_FILTERING = "weka.classifiers.meta.FilteredClassifier"
_ATTRIBUTES = "weka.filters.unsupervised.attribute"
_TREE = "-W weka.classifiers.trees.REPTree -- -P -M 1"
_RANKER, _NEAREST = "weka.attributeSelection.Ranker", "weka.classifiers.lazy.IBk -K 3 -I"
_IN_WORDS = f'{_FILTERING} -F "{_ATTRIBUTES}.StringToWordVector %s \\"{{}}\\"" {_TREE}'
# The command lines in which a scheme is tried, by its base class. The tree has no pruning, so that
# it depends on as many columns as it can.
_USES = {
    "Classifier": ["{}"],
    "Filter": [
        f'{_FILTERING} -F "{{}}" {_TREE}',
        f'{_FILTERING} -F "{{}}" -W weka.classifiers.lazy.IBk',
    ],
    "ASEvaluation": [
        f'{_SELECTING} -E "{{}}" {_TREE}',
        f'{_SELECTING} -E "{{}}" -S {_RANKER} {_TREE}',
    ],
    "ASSearch": [f'{_SELECTING} -S "{{}}" {_TREE}'],
    "Kernel": [f'weka.classifiers.functions.{name} -K "{{}}"' for name in ("SMO", "SMOreg")],
    "NearestNeighbourSearch": [f'{_NEAREST} -A "{{}}"'],
    "NormalizableDistance": [
        f'{_NEAREST} -A "weka.core.neighboursearch.LinearNNSearch -A \\"{{}}\\""'
    ],
    "Tokenizer": [_IN_WORDS % "-tokenizer"],
    "LovinsStemmer": [_IN_WORDS % "-stemmer"],
    "AbstractStopwords": [_IN_WORDS % "-stopwords-handler"],
    "AbstractClusterer": [f'{_FILTERING} -F "{_ATTRIBUTES}.AddCluster -W \\"{{}}\\"" {_TREE}'],
    "SearchAlgorithm": ["weka.classifiers.bayes.BayesNet -D -Q {}"],
    "BayesNetEstimator": ["weka.classifiers.bayes.BayesNet -D -E {}"],
}
_IDLE_SWITCHES = {"-output-debug-info", "-do-not-check-capabilities"}
# These show or wait for something, or serve only inside other schemes.
_LEFT_OUT = ("weka.classifiers.functions.MultilayerPerceptron -G", "weka.classifiers.bayes.net.GUI")
_LEFT_OUT += ("weka.classifiers.trees.lmt.LogisticBase",)
_EXITS = "weka.classifiers.lazy.KStar -E"  # It ends the process if the target is numeric.
_WORST_FIRST = ["wrong", "refused", "asked", "right"]


def commands_of(jar: Path, folder: Path) -> list[tuple[str, str]]:
    """List (the scheme's class, a command line that uses it)."""
    starts = tuple(f"weka.{package}." for package in _PACKAGES)
    names = sorted(n for n in class_names(named_jar(jar)) if n.startswith(starts) and "$" not in n)
    names = [name for name in names if name not in _LEFT_OUT and ".converters." not in name]
    commands = []
    stems = run_jobs(jar, folder / "switches", [("flags", None, name) for name in names])
    for name, stem in zip(names, stems, strict=True):
        bases, *switches = stem.with_suffix(".txt").read_text().splitlines() if stem else [""]
        dashes = " --" if {"SearchAlgorithm", "BayesNetEstimator"} & set(bases.split()) else ""
        useful = sorted({one.strip() for one in switches} - _IDLE_SWITCHES)
        variants = [name, *(f"{name}{dashes} {switch}" for switch in useful)]
        uses = [use for base in dict.fromkeys(bases.split()) for use in _USES.get(base, ())]
        commands += [(name, use.format(v)) for use in uses for v in variants if v not in _LEFT_OUT]
    return commands


def saved_models(jar: Path, folder: Path) -> list[tuple[Any, ...]]:
    """Have the jar save its models, unless the folder has them from an earlier run."""
    index = folder / "index.pickle"
    if not index.exists():
        tables = survey.tables(folder / "tables")
        jobs = [(*use, *table) for use in commands_of(jar, folder) for table in tables.items()]
        jobs = [job for job in jobs if not (job[1] == _EXITS and "regression" in job[2])]
        stems = run_jobs(jar, folder, [("save", table, command) for _, command, _, table in jobs])
        made = [(*job, stem) for job, stem in zip(jobs, stems, strict=True) if stem]
        index.write_bytes(pickle.dumps(made))
    return list(pickle.loads(index.read_bytes()))


def main(jar: Path, folder: Path) -> None:
    outcomes = pd.DataFrame(
        [
            (*job, stem.name, *survey.outcome(stem, table), *survey.outcome(stem, table, jar))
            for *job, table, stem in saved_models(jar, folder)
        ],
        columns=["scheme", "command", "table", "file", "without", "said", "with", "said with"],
    )
    outcomes.to_csv(folder / "outcomes.csv", index=False)
    for column in ("without", "with"):
        worst = outcomes.groupby("scheme")[column].agg(lambda x: min(x, key=_WORST_FIRST.index))
        counts = {"models": outcomes[column].value_counts(), "schemes": worst.value_counts()}
        print(f"{column} the jar (a scheme counts by its worst model)")
        print(pd.DataFrame(counts).fillna(0).astype(int), end="\n\n")
    for model in outcomes[(outcomes[["without", "with"]] == "wrong").any(axis=1)].itertuples():
        print(f"Differs on the table {model.table!r}: {model.command}")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
