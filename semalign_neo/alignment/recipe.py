"""A user's options, resolved once into all that decides a run's scores. Nothing is fetched or stored here."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from semalign_neo.alignment.across.languages import differ_in_language, languages
from semalign_neo.alignment.comparison import Comparison
from semalign_neo.alignment.encoder_choice import encoders_for_methods, encoders_for_search
from semalign_neo.alignment.features import GRAPH_NEEDS, Column, Need, needs_of
from semalign_neo.alignment.features.readings import encoders_needed
from semalign_neo.alignment.features.structural import has_landmarks
from semalign_neo.alignment.methods import method_named
from semalign_neo.alignment.methods.base import Method
from semalign_neo.alignment.methods.joint import Gloss
from semalign_neo.alignment.model_file import Model
from semalign_neo.alignment.options import RunOptions
from semalign_neo.alignment.own_columns import read_columns
from semalign_neo.alignment.search.hierarchy import require_hypernyms
from semalign_neo.encoders.choice import Encoders
from semalign_neo.engines import EngineName
from semalign_neo.engines.cost import gds_seconds
from semalign_neo.errors import InputError, StoreError
from semalign_neo.lexicon import OWN_KINDS
from semalign_neo.ontologization.reference_wordnet import wordnet_name
from semalign_neo.readers.languages import language_name
from semalign_neo.records import Resource
from semalign_neo.runtime.arrays import Array
from semalign_neo.runtime.progress import detail, duration
from semalign_neo.store.database import Database
from semalign_neo.store.projections import require_gds
from semalign_neo.store.resources import resource, resources
from semalign_neo.tables.sources import TableSource

PATIENCE = 30  # seconds for which `auto` will wait for GDS
_WORDNET = Resource("wn", senses=117_659, relations=364_543)  # its size, before it is imported


class Search(Struct, frozen=True):
    """What `align` does beyond its method."""

    looked_up: str | None = None  # the resource whose terms are sought by meaning in the other
    through: list[str] = []  # other resources, whose synonyms lead to candidates
    overrules: bool = False  # the search may change what the method made of a shared lemma
    attach: bool = False
    encoders: Encoders = Encoders()


class FittedMethod(Struct, frozen=True):
    name: str
    parameters: dict[str, Any]  # with the weights for this very job
    search: Search = Search()


class Recipe(Struct, frozen=True):
    """A Run stores it whole, so a later field needs a default."""

    source: str
    target: str
    fitted: list[FittedMethod]  # one for `align`; `evaluate` compares several
    encoders: Encoders
    named_encoder: str | None = None  # what the user asked for
    reference: str | None = None  # the resource whose graph is H
    ontologized: list[str] = []  # the resources whose gloss edges are walked
    engine: EngineName | None = None  # None where no graph is walked
    third: str | None = None  # the dictionary that adds its evidence
    columns: str | None = None  # where the user's own features came from
    translated_by: list[str] = []  # across languages: the word lists and resources that gave translations

    @property
    def search(self) -> Search:
        return self.fitted[0].search

    @property
    def methods(self) -> list[Method]:
        return [method_named(each.name, each.parameters) for each in self.fitted]


def method_between(db: Database, source: str, target: str, name: str) -> str:
    """Between two languages, `across` stands in for the methods that compare glosses in one."""
    is_across = differ_in_language(resource(db, source), resource(db, target))
    return "across" if is_across and name in ("joint", "gloss") else name


def resolve(
    db: Database | None,
    comparison: Comparison,
    models: Sequence[Model],
    options: RunOptions,
    pairs: Array | None = None,
) -> Recipe:
    """The recipe for scoring these pairs, or else those of the options' lemmas. With no database it walks no graph."""
    if options.word_lists and not comparison.is_across:
        source, target = comparison.lexicons
        raise InputError(
            f"{source.name} and {target.name} are both in {language_name(source.resource.language)}, so "
            "there is nothing to translate. Leave out `wordlist`, or import one again with its own language."
        )
    encoders, columns = encoders_for_methods(comparison, models, options.encoder), options.columns
    methods = [model.method.suited_to(comparison, encoders, options.fitting) for model in models]
    searches = [_search(db, comparison, model, options) if db else Search() for model in models]
    features = [column for method in methods for column in method.all_features]
    _require_readable(comparison, features, columns)
    needs = needs_of(features) if db else set()
    reference = _reference(db, comparison) if db and "reference" in needs else None
    ontologized = [reference] if reference else []
    # Between languages, the landmarks are known only after the search.
    lacks_landmarks = "landmarks" in needs and not comparison.is_across and not has_landmarks(comparison)
    walked = needs - {"landmarks"} if lacks_landmarks else needs
    if walked & {"networks", "landmarks"}:
        ontologized += [lexicon.name for lexicon in comparison.lexicons]
    engine = options.engine if needs & GRAPH_NEEDS else None
    if db and engine == "gds":
        require_gds(db)
    if db and engine == "auto":
        # The default methods are for an answer at once; the papers' go to the reference engine if they can.
        of_papers = [method for method in methods if not isinstance(method, Gloss)]
        if any(needs_of(method.all_features) & GRAPH_NEEDS for method in of_papers):
            pairs = comparison.pairs_sharing(options.lemmas) if pairs is None else pairs
            engine = _engine_within_patience(db, comparison, pairs, walked, reference)
    return Recipe(
        source=comparison.source.name,
        target=comparison.target.name,
        fitted=[
            FittedMethod(method.name, method.parameters, search)
            for method, search in zip(methods, searches, strict=True)
        ],
        encoders=encoders if comparison.is_across else encoders_needed(encoders, features, bool(ontologized)),
        named_encoder=options.encoder,
        reference=reference,
        ontologized=list(dict.fromkeys(ontologized)),
        engine="batch" if engine == "auto" else engine,
        third=_third(db, comparison) if db and "third" in needs else None,
        columns=str(columns.path.absolute() if columns.path else columns) if columns else None,
    )


def _require_readable(comparison: Comparison, features: list[str], columns: TableSource | None) -> None:
    """Now, since preparing may take minutes."""
    own = read_columns(comparison, columns, features)[1] if columns else {}
    for name in features:
        if name not in own:
            Column.named(name).built_in()


def _search(db: Database, comparison: Comparison, model: Model, options: RunOptions) -> Search:
    """Unless the user says so, only the methods that read glosses search, and only for a user's own resource."""
    candidates, attach, named = options.candidates, options.attach, options.encoder or model.encoder
    source, target = comparison.lexicons
    if attach:
        require_hypernyms(target)
    if attach and comparison.is_across and comparison.terms_and_searched[0] is target:
        raise InputError(
            f"Across these languages, the senses of {target.name} can be placed under those of {source.name}, and not "
            f"the reverse. Name {target.name} first, or align without attaching."
        )
    own = [lexicon for lexicon in comparison.lexicons if lexicon.resource.kind in OWN_KINDS]
    reads_glosses = isinstance(model.method, Gloss)
    wanted = candidates == "all" or (candidates is None and own and reads_glosses)
    searches = wanted and not comparison.is_across
    if not (searches or attach):
        return Search()
    looked_up = min(own or comparison.lexicons, key=lambda lexicon: (len(lexicon), lexicon.name))
    terms = source if attach else looked_up
    encoders = encoders_for_search(target.resource.gloss_language, len(terms), named)
    if not searches:
        return Search(attach=True, encoders=encoders)
    thirds = [each.name for each in resources(db) if languages(each) == languages(source.resource)]
    through = [name for name in thirds if name not in (source.name, target.name)]
    return Search(looked_up.name, through, reads_glosses and not model.fitted_on, attach, encoders)


def _third(db: Database, comparison: Comparison) -> str | None:
    """The largest other dictionary of the language. An encyclopedia or another wordnet has less to add."""
    ours = [lexicon.resource for lexicon in comparison.lexicons]
    others = [
        each
        for each in resources(db)
        if each.language == each.gloss_language == comparison.language
        and each.checksum not in [own.checksum for own in ours]
        and each.name not in [own.name for own in ours]
        and not (each.kind == "wordnet" and "wordnet" in [own.kind for own in ours])
    ]
    best = max(others, key=lambda each: (each.kind != "wikipedia", each.senses, each.name), default=None)
    return best.name if best else None


def _reference(db: Database, comparison: Comparison) -> str:
    """A wordnet, or failing that the larger resource."""
    if comparison.is_across:
        return comparison.terms_and_searched[1].name
    larger = max(comparison.lexicons, key=lambda lexicon: (len(lexicon), lexicon.name))
    return wordnet_name(db, comparison.lexicons) or larger.name


def _engine_within_patience(
    db: Database, comparison: Comparison, pairs: Array | None, needs: set[Need], reference: str | None
) -> EngineName:
    candidates = comparison.candidates
    if comparison.is_across:  # the search is still to come, and may give any sense a candidate
        sources, targets = map(len, comparison.lexicons)
    elif pairs is None:
        sources, targets = candidates.senses
    else:
        sources, targets = candidates.only(candidates.with_rivals(pairs)).senses
    source, target = (lexicon.resource for lexicon in comparison.lexicons)
    expected = 0.0
    if reference:
        wordnet = next((each for each in resources(db) if each.name == reference), _WORDNET)
        expected += gds_seconds(wordnet, signatures=sources + targets)
    if "landmarks" in needs:
        expected += gds_seconds(source, signatures=sources) + gds_seconds(target, signatures=targets)
    if "paths" in needs:
        expected += gds_seconds(max(source, target, key=lambda each: each.senses), searches=sources)
    detail(f"The graph work would take GDS about {duration(expected)}.")
    if expected > PATIENCE or not sources:
        return "batch"
    try:
        require_gds(db)
    except StoreError:
        return "batch"
    return "gds"
