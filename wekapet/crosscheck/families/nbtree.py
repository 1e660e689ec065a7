"""NBTree. Its splits follow a shuffled cross-validation, so only its root has a simple stand-in."""

from wekapet.crosscheck.searching.family import Family, Knob, Settings
from wekapet.crosscheck.searching.trials import Trial
from wekapet.data.dataset import Dataset, Floats
from wekapet.jvm.schemes import Scheme

_BAYES = "weka.classifiers.bayes.NaiveBayes"


class NBTreeFamily(Family):
    title = "NBTree"

    def __init__(self, scheme: Scheme, data: Dataset) -> None:
        texts = {f"{_BAYES} -D": "you never split, so your model is the naive Bayes of the root"}
        if not all(column.is_nominal for column in data.schema.columns):
            texts[_BAYES] = "you never split, and take numbers as normal where Weka discretises"
        super().__init__([Knob("splits", scheme.command, texts)])

    def name(self, settings: Settings) -> str:
        return "naive Bayes"

    def command(self, settings: Settings) -> str:
        return str(settings["splits"])

    def predict(self, settings: Settings, trial: Trial) -> Floats:
        return trial.by_weka(self.command(settings))
