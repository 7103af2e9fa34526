"""Learning from review: the verdicts on two resources move the shipped weights, as far as they warrant."""

from dataclasses import dataclass

from semalign_neo.runtime.progress import counted


@dataclass
class Learning:
    """What a run learned from verdicts."""

    accepted: int  # the pairs that it learned from
    rejected: int
    obstacle: str | None = None  # why it left the model alone, if it did
    warrant: float = 0  # the probability, given those pairs, that the shipped weights are off
    gained: int = 0  # undecided pairs of the run that now pass the threshold
    lost: int = 0

    @property
    def learned_from(self) -> int | None:
        return None if self.obstacle else self.accepted + self.rejected

    def __str__(self) -> str:
        count = self.accepted + self.rejected
        pairs = f"{counted(count, 'reviewed pair')} ({self.accepted:,} linked, {self.rejected:,} not)"
        if self.obstacle:
            return f"The model did not learn from the {pairs}: {self.obstacle}."
        fit = (
            "They show that it did not suit"
            if self.warrant > 0.5
            else "It moved little, since it seems to suit"
        )
        return (
            f"The model learned from {pairs}. {fit} these resources. "
            f"Of the other pairs, {self.gained:,} rose above the threshold and {self.lost:,} fell below it."
        )
