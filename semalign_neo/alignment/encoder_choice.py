"""Which of a language's encoders serve a job. Nothing else in aligning chooses one."""

from collections.abc import Sequence

from msgspec.structs import replace

from semalign_neo.alignment.across.languages import can_read, languages
from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.model_file import Model
from semalign_neo.encoders.choice import LABSE_ACROSS, MULTILINGUAL_ACROSS, Encoders, choose_encoders
from semalign_neo.encoders.models import CROSS_ENCODER, ENGLISH, LABSE, MULTILINGUAL
from semalign_neo.lexicon import Lexicon

TERMS_FOR_THE_ENCODER = 10_000  # the most whose shortlists it reads
TERMS_FOR_REREADING = 5_000  # at about a tenth of a second each on two cores
MANY_SENSES = 10_000  # among fewer, a term has few close rivals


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
    searches_english = set(languages(searched.resource)) == {"en"}
    is_worth_labse = len(searched) >= MANY_SENSES and any(
        can_read(LABSE_ACROSS, language) for language in languages(terms.resource) if language != "en"
    )
    if searches_english and (named == LABSE or (named is None and is_worth_labse)):
        return replace(LABSE_ACROSS, large=CROSS_ENCODER if len(terms) <= TERMS_FOR_REREADING else None)
    encoder = choose_encoders(*languages(terms.resource), *languages(searched.resource), named=named).encoder
    if encoder in (None, ENGLISH):  # the table reads English far sooner, and neither reads the other language
        return Encoders(MULTILINGUAL_ACROSS.table)
    return MULTILINGUAL_ACROSS if encoder == MULTILINGUAL and searches_english else Encoders(encoder=encoder)
