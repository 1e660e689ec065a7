"""One statement of a diagnosis, with how far the evidence carries it."""

from dataclasses import dataclass, field
from typing import Literal

Certainty = Literal["confirmed", "consistent", "observed"]


@dataclass(frozen=True)
class Finding:
    """One statement of a diagnosis. If it is merely "observed", it is a fact that names no cause.

    ``causes`` are the short names of the departures that ``text`` states, and ``rivals`` are other
    explanations that fit as well. Weka agrees with the candidate when it runs ``command``.
    ``in_part`` means that something else departs too.
    """

    kind: str
    text: str
    certainty: Certainty = "observed"
    causes: list[str] = field(default_factory=list)
    rivals: list[str] = field(default_factory=list)
    command: str | None = None
    in_part: bool = False

    @property
    def is_whole(self) -> bool:
        """Whether it accounts for every row that differs."""
        return not self.in_part and self.certainty != "observed"
