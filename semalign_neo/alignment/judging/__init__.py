"""The last stage: a judge, such as a large language model, settles the pairs that a method leaves in doubt."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from semalign_neo.runtime.progress import counted

BAND = (0.12, 0.9)
NONE = "none"


@dataclass(frozen=True)
class Question:
    """A word's senses in two resources, and the `pairs` (i, j) of places in `source` and `target` that are in doubt.

    Where it is `seeking` a parent, `source` is one sense and `target` the senses under which it might belong.
    """

    lemma: str
    pos: str | None
    source: list[str]  # glosses
    target: list[str]
    pairs: list[tuple[int, int]]
    source_lemmas: list[list[str]] = field(default_factory=list)  # of each sense
    target_lemmas: list[list[str]] = field(default_factory=list)
    languages: tuple[str, str] = ("", "")  # of the two resources' lemmas
    seeking: Literal["counterparts", "parent"] = "counterparts"


# For each pair: a relation or "none", and the probability of a link.
JudgeFunction = Callable[[Question], Mapping[tuple[int, int], tuple[str, float]]]


@dataclass(frozen=True)
class Judge:
    """The address of an OpenAI-compatible chat server, or a function; and how to ask it."""

    asked: str | JudgeFunction = field(repr=False)
    model: str | None = None  # answers are stored under this name
    limit: int | None = None  # on the new questions of one run
    band: tuple[float, float] = BAND  # the confidences that are in doubt
    parallel: int | None = None  # questions at a time; by default 4 for a server and 1 for a function
    timeout: float = 120  # seconds for a server's answer


JudgeLike = str | JudgeFunction | Judge


@dataclass
class Judging:
    """What a judge did in one run. Each pair in doubt is answered now, remembered, failed or postponed."""

    judge: str
    doubtful: int = 0
    questions: int = 0  # asked in this run
    answered: int = 0
    remembered: int = 0  # from an earlier run
    failed: int = 0  # asked about with no usable answer
    postponed: int = 0  # past the limit, or after the judge broke down
    changed: int = 0  # linked by the judge and not by the method, or the other way round

    def __str__(self) -> str:
        text = f"The judge {self.judge} settled {self.answered + self.remembered:,} of {self.doubtful:,} doubtful pairs"
        text += f", with {counted(self.questions, 'new question')}, and overturned {self.changed:,}."
        if self.failed or self.postponed:
            text += f" Left to our own model: {self.failed:,} with no usable answer, {self.postponed:,} not asked yet."
        return text
