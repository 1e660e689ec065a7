"""Gives each model the time of all that it uses, also where another model did the work first."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TypeVar

from wekapet.data.dataset import Dataset, Ints
from wekapet.jvm.fitted import JavaModel, Speed
from wekapet.jvm.schemes import Scheme
from wekapet.models.core.training import Training

T = TypeVar("T")


@dataclass(eq=False)
class Piece:
    """Some work. ``seconds`` leave out its ``parts``, which other models may use too."""

    parts: set["Piece"] = field(default_factory=set)
    fast_paths: set[str] = field(default_factory=set)
    seconds: float = 0.0
    seconds_in_parts: float = 0.0
    owner: "Piece | None" = None

    def whole(self) -> set["Piece"]:
        return {self}.union(*(part.whole() for part in self.parts))


class TimedTraining(Training):
    def __init__(
        self, data: Dataset, index: Ints | None, speed: Speed, open_pieces: list[Piece]
    ) -> None:
        super().__init__(data, index, speed, one_use=True)
        self._open = open_pieces
        self._pieces: dict[Hashable, Piece] = {}

    def next_model(self) -> Piece:
        self._open[:] = [Piece()]
        return self._open[0]

    def on(self, data: Dataset, index: Ints | None = None) -> Training:
        return TimedTraining(data, index, self.speed, self._open)

    def shared(self, key: Hashable, make: Callable[[], T]) -> T:
        def timed() -> T:
            piece, start = Piece(owner=self._open[0]), time.perf_counter()
            self._open.append(piece)
            try:
                value = make()
            finally:
                self._open.pop()
            elapsed = time.perf_counter() - start
            piece.seconds = elapsed - piece.seconds_in_parts
            self._open[-1].seconds_in_parts += elapsed
            self._pieces[key] = piece
            return value

        value = super().shared(key, timed)
        self._open[-1].parts.add(self._pieces[key])
        return value

    def native(self, scheme: Scheme) -> JavaModel:
        model = super().native(scheme)
        self._open[-1].fast_paths.add(model.fast_path)
        return model


def borrowed_seconds(model: Piece) -> float:
    return sum(piece.seconds for piece in model.whole() if piece.owner not in (None, model))


def fast_paths(model: Piece) -> str:
    return ", ".join(sorted({path for piece in model.whole() for path in piece.fast_paths} - {""}))
