"""Features: a number for each candidate pair, NaN where it is missing.

A feature is a module of this package with `compute(table, names, variant)`, which returns at least the named
columns for the pairs of `table`, whichever those are. It is listed in FEATURES with what it needs.
"""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from semalign_neo.errors import InputError

# "third" is a third dictionary, and "reference" the graph H.
# "networks" are the two resources' ontologized graphs, "landmarks" the same where
# there are enough landmarks, and "paths" the graphs of Dijkstra-WSA, which need no ontologization.
Need = Literal["encoders", "third", "reference", "networks", "landmarks", "paths"]
GRAPH_NEEDS: frozenset[Need] = frozenset({"reference", "networks", "landmarks", "paths"})


class Feature(NamedTuple):
    module: str
    needs: tuple[Need, ...] = ()


# Names that stand for several columns.
GROUPS = {"pos": ["noun", "verb", "adjective", "adverb"], "sense_index": ["source_index", "target_index"]}
# The gloss features: similarities, their blend among its rivals, and those that change sign with the direction.
SIMILARITIES = ("encoder", "widened", "words", "characters")
STANDINGS = (
    "lower_margin",
    "higher_margin",
    "lower_share",
    "higher_share",
    "mutual_share",
    "assigned",
    "log_assigned",
)
SIZES = ("fewer_senses", "more_senses", "one_unrivalled", "both_unrivalled")
WORDING = (*SIMILARITIES, "blend", "lower_length", "higher_length", "pos_doubt")
DIRECTED = ("fan_out", "finer_target", "row_margin", "coverage", "longer", "more_clauses")
ACROSS_FEATURES = (
    *("evidence", "meaning", "lemma_meaning", "translation", "cognate", "gloss_words"),
    *("linked_hypernym", "linked_relatives", "contested"),
)
GLOSS_FEATURES = (*WORDING, *STANDINGS, *SIZES, *DIRECTED, "verbatim_rival")
STRICT_STANDINGS = tuple(f"strict_{name}" for name in STANDINGS)
THIRD_FEATURES = ("third", "third_shortfall")
VERBATIM = 0.95  # character similarity above which a gloss is a copy
FEATURES = {
    **dict.fromkeys(ACROSS_FEATURES, Feature("across")),
    **dict.fromkeys(("definitional", "ppr"), Feature("definitional", ("reference",))),
    **dict.fromkeys(("definitional_paper", "ppr_paper"), Feature("definitional", ("reference", "networks"))),
    "structural": Feature("structural", ("landmarks",)),
    "distance": Feature("distance", ("paths",)),
    **dict.fromkeys(GLOSS_FEATURES, Feature("gloss", ("encoders",))),
    **dict.fromkeys(STRICT_STANDINGS, Feature("strict", ("encoders",))),
    "encoded": Feature("encoded", ("encoders",)),
    **dict.fromkeys(THIRD_FEATURES, Feature("third", ("third",))),
    **dict.fromkeys(("cos", "examples"), Feature("cosine")),
    **dict.fromkeys(
        (*GROUPS["pos"], *GROUPS["sense_index"], "translations", "domains"), Feature("lexicographic")
    ),
}


class Column(NamedTuple):
    """A feature, and the variant of it where it has several: `distance@500` sets φ, `blend@table` the reading."""

    name: str
    variant: str = ""

    @classmethod
    def named(cls, text: str) -> "Column":
        name, _, variant = text.partition("@")
        return cls(name, variant)

    def __str__(self) -> str:
        return f"{self.name}@{self.variant}" if self.variant else self.name

    @property
    def feature(self) -> Feature | None:
        """None for a column of the user's own."""
        return FEATURES.get(self.name)

    def built_in(self) -> Feature:
        """Its feature, which it must have."""
        if self.feature is None:
            raise InputError(
                f"There is no feature {str(self)!r}. If it is your own, give its file as `columns`. "
                f"Built in are: {', '.join(FEATURES)}."
            )
        if self.name == "distance" and not re.fullmatch(r"\d{0,9}", self.variant):
            raise InputError(f"In {self}, a whole number of glosses must follow the @.")
        return self.feature


def needs_of(columns: Iterable[str]) -> set[Need]:
    features = (Column.named(column).feature for column in columns)
    return {need for feature in features if feature for need in feature.needs}
