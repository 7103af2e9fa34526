"""Why a sense or a pair has no link."""

from typing import Literal, get_args

Reason = Literal["new word", "below the threshold", "lost to a rival", "rejected"]
NEW_WORD, BELOW, LOST, REJECTED = REASONS = get_args(Reason)

# What else may have become of a pair.
LINKED = "linked"
TURNED_DOWN = "turned down by the judge"
NO_CANDIDATE = "not a candidate"
NOT_ALIGNED = "not aligned"
