"""`demo`."""

import semalign_neo as sa
from semalign_neo.cli.common import database
from semalign_neo.cli.group import cli
from semalign_neo.cli.output import emit, table


@cli.command()
def demo() -> None:
    """Align WordNet with a small glossary, and show the links."""
    with database("semalign_neo.demonstration", "graphdatascience") as db:
        done = sa.demo(db)
    links = [
        [row["term"], row["definition"], row["relation"], row["lemmas"][:2], row["gloss"], row["confidence"]]
        for row in done.links
    ]
    parts = [
        table(["term", "glossary", "relation", "WordNet", "its gloss", "confidence"], links),
        f"Terms: {done.outcomes}.",
        f"SemAlign's scores for “{done.word}”, from Personalized PageRank in Neo4j GDS:",
        table(["synset", "gloss", "score"], (list(row.values()) for row in done.scores)),
        f"Next: `show bank`, `review demo {done.wordnet}`, or `import --resource table YOUR-FILE`.",
    ]
    emit(done, "\n\n".join(parts))
