"""The time that PET-Auto takes to fit, as a multiple of J48's. Give the folder of the 36 sets."""

import sys
import warnings
from pathlib import Path

import pandas as pd
from measuring import seconds

import wekapet
from wekapet.data import frames
from wekapet.paper import datasets


def times(X: pd.DataFrame, y: pd.Series) -> list[float]:
    models = wekapet.J48(), wekapet.PETAuto()
    return [seconds(lambda model=model: model.fit(X, y), 3) for model in models]


def main() -> None:
    warnings.simplefilter("ignore", wekapet.WekapetWarning)
    folder = Path(sys.argv[1])
    binned = {name: source.data for name, source in datasets.load(folder).items()}
    forms = {
        "Preprocessed": {n: (frames.to_frame(d), frames.to_labels(d)) for n, d in binned.items()},
        "Raw": {path.stem: wekapet.read_data(path) for path in sorted(folder.glob("*.arff"))},
    }
    # Small sets fit in milliseconds, so Java's compiling would swamp either side.
    for sets in forms.values():
        for data in sets.values():
            times(*data)
    print("| Data | All sets together | Median set | Slowest set |\n|---|--:|--:|--:|")
    for form, sets in forms.items():
        table = pd.DataFrame({name: times(*data) for name, data in sets.items()}, ["J48", "PET"]).T
        ratios = table["PET"] / table["J48"]
        overall, slowest = table["PET"].sum() / table["J48"].sum(), ratios.idxmax()
        print(
            f"| {form} | {overall:.1f} | {ratios.median():.1f} | {ratios.max():.1f} ({slowest}) |"
        )


if __name__ == "__main__":
    main()
