"""A whole resource, ready for terms to be looked up in it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semalign_neo.alignment.search.genus import GenusFinder, Mention
from semalign_neo.alignment.search.hierarchy import Hierarchy
from semalign_neo.alignment.search.terms import Terms
from semalign_neo.encoders.text_encoder import TextEncoder
from semalign_neo.lexicon import Lexicon, opening
from semalign_neo.ontologization.inventory import Inventory
from semalign_neo.ontologization.morphology import Morphology
from semalign_neo.runtime.arrays import Array, pack
from semalign_neo.runtime.files import cached_array, fingerprint
from semalign_neo.similarity.neighbours import paired_cosines
from semalign_neo.text.glosses import content_words

VERSION = 2  # raise it when the same term would give other cues or features
_SAMPLE = 5_000  # glosses


@dataclass(frozen=True)
class Named:
    """Every sense of every word that some terms use. A pair recurs if it is named in several ways."""

    pairs: Array  # packed: the term's place, the sense's row
    inventory_terms: Array
    columns: dict[str, Array]


@dataclass(eq=False)
class SenseIndex:
    """`quick` encodes all of the resource, and `careful` only shortlists. Each part is made when first needed."""

    lexicon: Lexicon
    quick: TextEncoder
    careful: TextEncoder | None = None
    cache: Path | None = None

    def cache_path(self, *made_from: object) -> Path | None:
        """Where to keep something that is derived from the index and from `made_from`."""
        language = self.lexicon.resource.gloss_language
        name = fingerprint(VERSION, self.lexicon.fingerprint, language, self.quick.name, *made_from)
        return self.cache and self.cache / "search" / name

    def encode(self, texts: list[str]) -> Array:
        return np.asarray(self.quick.encode(texts), np.float32)

    @cached_property
    def vectors(self) -> Array:
        blocks = (
            self.encode(self.lexicon.described(rows)).astype(np.float16) for rows in self.lexicon.blocks()
        )
        return cached_array(self.cache_path("vectors"), lambda: np.vstack(list(blocks))).astype(np.float32)

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory(self.lexicon)

    @cached_property
    def genus_finder(self) -> GenusFinder:
        return GenusFinder(self.inventory, Morphology(self.lexicon, self.inventory))

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy.of(self.lexicon, self.inventory, self.vectors)

    @cached_property
    def initials(self) -> pa.Array:
        """Those of each of the inventory's terms, which are sorted."""
        return pc.replace_substring_regex(self.inventory.words, r"(\S)\S* ?", r"\1")

    def rarity(self, words: list[str]) -> Array:
        """Each word's inverse document frequency, among a sample of the glosses."""
        return np.log(2 * _SAMPLE / (1 + np.array([self._frequencies[word] for word in words], np.float32)))

    @cached_property
    def _frequencies(self) -> Counter[str]:
        sample = self.lexicon.column(
            "gloss", np.arange(0, len(self.lexicon), len(self.lexicon) // _SAMPLE + 1)
        )
        language = self.lexicon.resource.gloss_language
        return Counter(word for gloss in sample for word in content_words(opening(gloss or ""), language))

    def genera(self, terms: Terms) -> list[str]:
        return list(map(self.genus_finder.genus, terms.glosses, terms.likely_pos.tolist()))

    def named_by(self, terms: Terms, vectors: Array) -> Named:
        """With how each is named, and how likely it is the sense of its word that the term means."""
        places, mentions = [], []
        for place, described in enumerate(
            zip(terms.lemmas, terms.glosses, terms.likely_pos.tolist(), strict=True)
        ):
            found = list(self.genus_finder.mentions(*described))
            places += [place] * len(found)
            mentions += found
        table = np.array(mentions, np.float64).reshape(-1, len(Mention._fields))
        inventory_terms = table[:, 0].astype(np.int64)
        entries, mention = self.inventory.entries(inventory_terms)
        asking, rows = np.array(places, np.int64)[mention], self.inventory.row[entries].astype(np.int64)
        cosines = paired_cosines(vectors, asking, self.vectors, rows)
        ranks = self.inventory.rank[entries].clip(1)
        odds = np.exp(12 * cosines.astype(float)) / ranks
        columns = {name: table[mention, at] for at, name in enumerate(Mention._fields) if at}
        columns |= {
            "first_sense": 1 / ranks,
            "only_sense": 1 / self.inventory.size[inventory_terms][mention],
            "meant_sense": odds / np.bincount(mention, odds)[mention],
        }
        return Named(pack(asking, rows), inventory_terms[mention], columns)
