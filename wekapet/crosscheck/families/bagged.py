"""Bagging: other samples, another way to combine the members, or departures of the members."""

from dataclasses import dataclass, replace

import numpy as np

from wekapet.crosscheck.families import preparing
from wekapet.crosscheck.running.problem import Reference, weka_scheme
from wekapet.crosscheck.searching.family import UNCHANGED, Family, Knob, Settings
from wekapet.crosscheck.searching.finding import Finding
from wekapet.crosscheck.searching.trials import Bench, Trial
from wekapet.data.dataset import Floats, Ints
from wekapet.jvm import sampling
from wekapet.jvm.schemes import Scheme
from wekapet.models.core.base import Learner
from wekapet.models.core.classifier import Classifier
from wekapet.models.in_weka.learners import J48
from wekapet.models.specs import ModelSpec
from wekapet.models.wrappers.bagging import Bagging

_BAGGING = "weka.classifiers.meta.Bagging"
_COMBINING = {
    "votes": "you count the members' votes, where Weka averages their probabilities",
    "product": "you multiply the members' probabilities, where Weka averages them",
    "median": "you take the median of the members' probabilities, where Weka averages them",
}
_OTHER_SEEDS = (1000, 2000, 3000, 4000)


@dataclass(frozen=True)
class BagPlan:
    """How a bagged model draws its samples, and the ``member`` that it fits to each."""

    member: Classifier
    members: int
    percent: int
    seed: int

    @classmethod
    def of(cls, model: Learner) -> "BagPlan | None":
        if isinstance(model, Bagging):
            member = ModelSpec.of(
                J48() if model.estimator is None else model.estimator
            ).classifier()
            return cls(member, model.n_estimators, model.bag_percent, model.seed)
        scheme = weka_scheme(model)
        if scheme.class_name != _BAGGING or (inner := scheme.inner()) is None:
            return None
        numbers = (int(float(scheme.value(flag, "1"))) for flag in ("-I", "-P", "-S"))
        return cls(ModelSpec.of(inner.command).classifier(), *numbers)

    def samples(self, weights: Floats) -> list[Ints]:
        """For each member, the positions among the training rows that Weka draws for it."""
        seeds = range(self.seed, self.seed + self.members)
        return [sampling.bag(weights, seed, self.percent) for seed in seeds]


class BaggedFamily(Family):
    title = "bagging"
    follows_column_order = True
    most_variants = 100

    def __init__(self, plan: BagPlan, members: Family | None) -> None:
        self._plan = plan
        self._members = None if members is None or members.solver_noise else members
        count = {None: "you have {members} members, not {own}"}
        counts = [n for n in (1, 5, 10, 20, 25, plan.members - 1, plan.members + 1) if n > 0]
        seed = {None: "your samples are those of Weka's seed {seed}, not {own}"}
        size = {None: "your samples hold {bag_size}% of the rows, not {own}%"}
        drawing = {
            "distinct": "a row that is drawn several times counts once in your samples",
            "none": "you draw no samples, so you have in effect one model of all rows",
        }
        super().__init__(
            [
                Knob("combining", "mean", _COMBINING),
                Knob("members", plan.members, count, counts),
                Knob("seed", plan.seed, seed, (*range(11), plan.seed + 1, 42, 123)),
                Knob("bag_size", plan.percent, size, (50, 80, 100)),
                Knob("drawing", "weka", drawing),
                *(self._members.knobs.values() if self._members else ()),
            ]
        )

    def command(self, settings: Settings) -> str | None:
        own = weka_scheme(self._plan.member).command
        member = self._members.command(settings) if self._members else own
        if not member or settings["combining"] != "mean" or settings["drawing"] != "weka":
            return None
        bags = f"-P {settings['bag_size']} -S {settings['seed']} -I {settings['members']}"
        return Scheme(_BAGGING, bags).around(Scheme.parse(member)).command

    def predict(self, settings: Settings, trial: Trial) -> Floats | None:
        if self._members is None and (command := self.command(settings)):
            # Weka seeds the members too, which matters to REPTree and its like.
            return trial.by_weka(command)
        answers = []
        for seed in range(settings["seed"], settings["seed"] + settings["members"]):
            if (answer := self._member_answer(settings, trial, seed)) is None:
                return None
            answers.append(answer)
        each = np.array(answers)
        if settings["combining"] == "votes":
            each = np.eye(each.shape[2])[each.argmax(axis=2)]
        if settings["combining"] == "product":
            return preparing.from_logs(np.log(each).mean(axis=0))
        is_median = settings["combining"] == "median"
        return preparing.normalised(np.median(each, axis=0) if is_median else each.sum(axis=0))

    def _member_answer(self, settings: Settings, trial: Trial, seed: int) -> Floats | None:
        def draw() -> Trial:
            rows = sampling.bag(trial.train.weights, seed, settings["bag_size"])
            others = {"distinct": np.unique(rows), "none": np.arange(len(trial.train))}
            rows = others.get(settings["drawing"], rows)
            data = trial.memo(
                "unweighted", lambda: replace(trial.data, weights=np.ones(len(trial.data)))
            )
            split = replace(trial.split, train=trial.split.train[rows])
            return Trial.unanswered(data, split, trial.asked)

        bag = trial.memo(("bag", seed, settings["bag_size"], settings["drawing"]), draw)
        if (members := self._members) is None:
            model = self._plan.member
            return bag.memo(
                "answer", lambda: Reference.of(model, bag.data, bag.split).probabilities[bag.asked]
            )
        return bag.memo(members.variant(settings), lambda: members.predict(settings, bag))

    def last_resort(self, bench: Bench) -> Finding | None:
        """With samples of its own, a right candidate is as far from Weka as another seed is."""
        if bench.evidence.given.labels_only:
            return None
        trials = [*bench.folds[:3], *bench.some_generated(2)[:2]]
        given = np.concatenate([one.answer.probabilities for one in trials])
        shares = given * self._plan.members
        settings = self.settings(UNCHANGED)
        counts_votes = np.allclose(shares, shares.round(), rtol=0, atol=1e-6) and not np.allclose(
            wekas := bench.evidence.expected * self._plan.members, wekas.round(), rtol=0, atol=1e-6
        )
        settings["combining"] = "votes" if counts_votes else "mean"
        runs = []
        for seed in (self._plan.seed, *_OTHER_SEEDS):
            found = [self.predict(settings | {"seed": seed}, one) for one in trials]
            if any(one is None for one in found):
                return None
            runs.append(np.concatenate([one for one in found if one is not None]))
        to_wekas, *to_others = (float(np.abs(given - run).mean()) for run in runs)
        usual = float(np.mean([np.abs(runs[0] - run).mean() for run in runs[1:]]))
        # On Weka's samples it would be clearly nearer to Weka than to the other seeds.
        if to_wekas < 0.9 * np.mean(to_others) or not 0.7 * usual < to_wekas < 1.3 * usual:
            return None
        text = (
            "The answers are consistent with samples of your own: they differ from Weka's by "
            f"{to_wekas:.2g} on average, as Weka's do with another seed ({usual:.2g}). That can "
            "hide other departures, so train on the samples that 'wekapet folds' exports."
        )
        if counts_votes:
            text += (
                f" Also, every answer is a share of {self._plan.members} votes: either "
                f"{_COMBINING['votes']}, or your members give only 0 and 1."
            )
        return Finding("samples", text, "consistent", ["samples"])
