"""Features: a number for each candidate pair, NaN where it is missing.

A feature module has `compute(table, names)`, which returns at least the named columns.
"""

# Names that stand for several columns.
GROUPS = {"pos": ["noun", "verb", "adjective", "adverb"], "sense_index": ["source_index", "target_index"]}
# The gloss features: similarities, their blend among its rivals, and those that change sign with the direction.
SIMILARITIES = ("encoder", "widened", "words", "characters")
RIVALRY = (
    *("blend", "lower_margin", "higher_margin", "lower_share", "higher_share", "mutual_share"),
    *("assigned", "log_assigned", "fewer_senses", "more_senses", "one_unrivalled", "both_unrivalled"),
    *("lower_length", "higher_length", "pos_doubt"),
)
DIRECTED = ("fan_out", "finer_target", "row_margin", "coverage", "longer", "more_clauses")
GLOSS_FEATURES = (*SIMILARITIES, *RIVALRY, *DIRECTED, "verbatim_rival")
# Each column, and the module of this package that computes it.
COLUMNS = {
    **dict.fromkeys(("definitional", "ppr", "definitional_paper", "ppr_paper"), "definitional"),
    "structural": "structural",
    "distance": "distance",
    **dict.fromkeys(GLOSS_FEATURES, "gloss"),
    **dict.fromkeys(("cos", "examples"), "cosine"),
    **dict.fromkeys((*GROUPS["pos"], *GROUPS["sense_index"], "translations", "domains"), "further"),
}
