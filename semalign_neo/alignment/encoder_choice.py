"""Which of a language's encoders serve a job. Nothing else in aligning chooses one."""

from collections.abc import Sequence

from semalign_neo.alignment.across.languages import TAUGHT, languages
from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.model_file import Model
from semalign_neo.encoders.choice import TABLE_PREFIX, Encoders, choose_encoders
from semalign_neo.encoders.labse import LABSE
from semalign_neo.encoders.models import ENGLISH, MULTILINGUAL
from semalign_neo.lexicon import Lexicon
from semalign_neo.runtime.memory import memory_limit

ENGLISH_TABLE = f"{TABLE_PREFIX}english-across"  # reads English as the multilingual encoder does
TERMS_FOR_THE_ENCODER = 10_000  # the most whose shortlists it reads
TERMS_FOR_LABSE = 5_000  # whose shortlists it reads in about four minutes on two cores
MANY_SENSES = 10_000  # among fewer, a term has few close rivals
_LABSE_BYTES = 8 * 2**30


def encoders_for_methods(comparison: Comparison, models: Sequence[Model], named: str | None) -> Encoders:
    """The user's; or else those that a model was fitted with; or else the language's."""
    if comparison.is_across:
        for model in models:
            model.require_suited_across(comparison)
        return encoders_across(*comparison.terms_and_searched, named)
    # For an English glossary against a dictionary, the large encoder gains too little to wait for its download.
    large = comparison.is_small and (len(comparison.glossaries), comparison.language) != (1, "en")
    encoders = choose_encoders(comparison.language, named=named, large=large)
    if named is None and (unsuited := [model for model in models if not model.suits(encoders)]):
        encoders = choose_encoders(comparison.language, named=unsuited[0].encoder)
    for model in models:
        model.require_suited(comparison.language, encoders)
    return encoders


def encoders_for_search(language: str, terms: int, named: str | None) -> Encoders:
    """For looking so many terms up by meaning. The cosines of a user's own encoder have no known scale."""
    usual, chosen = choose_encoders(language), choose_encoders(language, named=named)
    reads_shortlists = chosen.encoder == usual.encoder and terms <= TERMS_FOR_THE_ENCODER
    return Encoders(usual.table if chosen.encoder else None, usual.encoder if reads_shortlists else None)


def encoders_across(terms: Lexicon, searched: Lexicon, named: str | None) -> Encoders:
    """The table stands in for the encoder on the searched side. With no encoder, it still compares translations."""
    spoken = *languages(terms.resource), *languages(searched.resource)
    encoder = choose_encoders(*spoken, named=named).encoder
    if encoder == ENGLISH:  # the table reads English far sooner, and neither reads the other language
        encoder = None
    has_table = encoder is None or (encoder == MULTILINGUAL and set(languages(searched.resource)) == {"en"})
    is_worth_rereading = (
        len(terms) <= TERMS_FOR_LABSE and len(searched) >= MANY_SENSES and TAUGHT.issuperset(spoken)
    )
    rereads = named is None and is_worth_rereading and memory_limit() >= _LABSE_BYTES
    return Encoders(ENGLISH_TABLE if has_table else None, encoder, LABSE if rereads else None)
