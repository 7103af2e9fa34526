"""The disambiguators by name."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np

from semalign_neo.encoders.choice import disambiguating_encoder, open_encoder
from semalign_neo.errors import require_choice
from semalign_neo.lexicon import Lexicon
from semalign_neo.ontologization import DISAMBIGUATORS, similarities
from semalign_neo.ontologization.disambiguators import disambiguate, monosemous_senses
from semalign_neo.ontologization.mentions import Mentions
from semalign_neo.ontologization.reference_wordnet import reference_wordnet
from semalign_neo.ontologization.vocabulary import Vocabulary
from semalign_neo.runtime.arrays import Array
from semalign_neo.store.database import Database
from semalign_neo.store.snapshots import load_lexicon


def encoder_for(lexicon: Lexicon, disambiguator: str, named: str | None) -> str | None:
    """The name of the encoder that the disambiguator needs, if any."""
    require_choice(disambiguator, "a disambiguator", DISAMBIGUATORS)
    return disambiguating_encoder(lexicon.resource.language, named) if disambiguator == "encoder" else None


@contextmanager
def disambiguation(
    db: Database, vocabulary: Vocabulary, blocks: Iterable[Mentions], disambiguator: str, encoder: str | None
) -> Iterator[Callable[[Mentions], tuple[Array, Array]]]:
    """Yield a function from any of `blocks` to the row that each mention means, or -1, and a score."""
    lexicon, inventory = vocabulary.lexicon, vocabulary.inventory
    choose = partial(disambiguate, inventory)
    if disambiguator == "monosemous":
        yield lambda mentions: (monosemous_senses(vocabulary, mentions), np.ones(len(mentions.term)))
    elif disambiguator == "first":
        yield partial(choose, similarity=None, prior=True)
    elif disambiguator == "semalign":
        name = reference_wordnet(db, [lexicon]) or lexicon.name
        reference = vocabulary if name == lexicon.name else Vocabulary(load_lexicon(db, name), db.cache)
        similarity = similarities.definitional_similarity(vocabulary, reference)
        yield partial(choose, similarity=similarity, prior=False, block=10_000)
    elif encoder:
        opened = open_encoder(encoder, db.cache)
        with similarities.encoder_similarity(lexicon, inventory, blocks, opened, db.cache) as similarity:
            yield partial(choose, similarity=similarity, prior=True)
    else:
        yield partial(choose, similarity=similarities.character_similarity(lexicon), prior=True, block=30_000)
