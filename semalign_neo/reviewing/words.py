"""The source's senses by their headwords, the least certain first. Arrays throughout, to be quick on any size."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semalign_neo.alignment.kept_scores import KeptScores
from semalign_neo.records import PARTS_OF_SPEECH
from semalign_neo.runtime.arrays import Array, best_of_each

POS_NAMES = (*PARTS_OF_SPEECH, "none")


class Words:
    """A word is the senses that share their first lemma and part of speech, so each sense is counted once."""

    def __init__(self, kept: KeptScores) -> None:
        self._lexicon = lexicon = kept.source
        first = pc.list_slice(lexicon.senses["lemmas"], 0, 1, return_fixed_size_list=False)
        self._forms = pc.binary_join(first, pa.scalar("", pa.large_string())).combine_chunks()
        entries = lexicon.entries
        rows, pos = entries["row"].to_numpy(), entries["pos"].to_numpy()
        keys = entries["word"].combine_chunks()
        # Entries are sorted by word and part of speech. A sense without a lemma is a word by itself.
        differs = np.asarray(pc.not_equal(keys[1:], keys[:-1])) | (pos[1:] != pos[:-1])
        starts = np.r_[True, differs][: len(keys)]
        is_first = pc.equal(pc.utf8_lower(entries["form"]), pc.utf8_lower(self._forms.take(rows)))
        own = best_of_each(rows, np.asarray(is_first, int))
        numbers, self._rank = np.arange(len(lexicon)) + len(keys) + 1, np.zeros(len(lexicon), np.int64)
        numbers[rows[own]], self._rank[rows[own]] = np.cumsum(starts)[own], own
        _, self._a_sense, self.of_sense = np.unique(numbers, return_index=True, return_inverse=True)
        self.pos = lexicon.pos[self._a_sense] % len(POS_NAMES)

        scored = kept.scored
        self.has_candidates = np.bincount(scored.source, minlength=len(lexicon)) > 0
        self.in_review = self.has_candidates | kept.is_whole  # a run on some lemmas leaves the rest out
        thresholds = np.array([0.5 if run.threshold is None else run.threshold for run in kept.runs])
        asked = np.union1d(np.flatnonzero(scored.linked), best_of_each(scored.source, scored.strength))
        certainty = np.full(len(self), np.inf)
        margins = np.abs(scored.strength[asked] - thresholds[kept.run[asked]])
        np.minimum.at(certainty, self.of_sense[scored.source[asked]], margins)
        self.order = np.argsort(certainty, kind="stable")

    def __len__(self) -> int:
        return len(self._a_sense)

    def having(self, senses: Array) -> Array:
        """For each word, whether it has one of these senses, given as rows or as a mask."""
        mask = np.zeros(len(self), bool)
        mask[self.of_sense[senses]] = True
        return mask

    def senses_of(self, word: int) -> Array:
        """In the dictionary's own order."""
        rows = np.flatnonzero(self.of_sense == word)
        return rows[np.argsort(self._rank[rows])]

    def parts_of_speech(self) -> list[str]:
        return [POS_NAMES[pos] for pos in np.unique(self.pos[self.having(self.in_review)])]

    def titles(self, words: Array, is_open: Array) -> list[dict[str, object]]:
        rows = self._a_sense[words]
        ids, forms = self._lexicon.column("id", rows), self._forms.take(rows).to_pylist()
        return [
            {
                "word": word,
                "sense": id_,
                "form": form or id_,
                "pos": POS_NAMES[self.pos[word]].replace("none", ""),
                "open": bool(is_open[word]),
            }
            for word, id_, form in zip(words.tolist(), ids, forms, strict=True)
        ]
