"""What all readers share: compression, limits, damage and safe XML."""

import bz2
import gzip
import io
import lzma
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import read_all

from semalign_neo.errors import InputError, SemAlignError
from semalign_neo.readers.scratch import scratch
from semalign_neo.readers.xml import elements
from semalign_neo.runtime.source import BLOCK_BYTES, MAX_NESTING, MAX_RECORD_BYTES, STRAY_BYTES

FIXTURES = Path(__file__).parent / "fixtures"
SAMPLES = {"wiktionary": "wiktionary.jsonl", "wordnet": "wordnet-lmf.xml", "omegawiki": "omegawiki.sql"}
CONTENT = {kind: (FIXTURES / name).read_bytes() for kind, name in SAMPLES.items()}
PACKERS = [gzip.compress, bz2.compress, lambda data: lzma.compress(data, preset=0)]
KINDS = st.sampled_from(list(SAMPLES))


@pytest.fixture(scope="module")
def read_bytes(tmp_path_factory):
    path = tmp_path_factory.mktemp("input") / "given.gz"

    def read(kind, content):
        path.write_bytes(content)
        return read_all(kind, path)

    return read


@pytest.mark.parametrize("kind", SAMPLES)
@pytest.mark.parametrize(
    "save",
    [*PACKERS, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"), lambda data: data + b"\n\n"],
)
def test_how_a_file_is_saved_or_named_changes_nothing(read_bytes, kind, save):
    assert read_bytes(kind, save(CONTENT[kind]))[:3] == read_all(kind, FIXTURES / SAMPLES[kind])[:3]


@pytest.mark.parametrize("encoding", ["UTF-16", "windows-1252"])
def test_xml_is_read_in_its_declared_encoding(read_bytes, encoding):
    saved = (
        CONTENT["wordnet"]
        .decode()
        .replace("UTF-8", encoding)
        .replace("tall wading", "größer")
        .encode(encoding)
    )
    assert read_bytes("wordnet", saved).senses[0].gloss == "a größer bird"


@pytest.mark.parametrize(("kind", "other"), [(a, b) for a in [*SAMPLES, "table"] for b in SAMPLES if a != b])
def test_the_wrong_kind_of_file_is_told_by_name(read_bytes, kind, other):
    with pytest.raises(InputError, match=f"given.gz, line 1: .* `kind` {other}"):
        read_bytes(kind, CONTENT[other])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b'[{"word": "a"}]', "JSON array"),
        (b'{\n  "word": "a"\n}', "JSON document"),
        (b'{"synsets": {}}', "JSON document"),
        (b"<html><p>Not found</p></html>", "a web page"),
        (b"<mtf/>", "XML of another kind"),
        (b"a,b\n", "'a,b'"),
    ],
)
def test_an_unknown_file_is_described(read_bytes, content, cause):
    with pytest.raises(InputError, match=cause):
        read_bytes("wiktionary", content)


@settings(max_examples=60)
@given(KINDS, st.sampled_from(PACKERS), st.floats(0, 1, exclude_max=True))
def test_a_truncated_archive_is_always_refused(read_bytes, kind, pack, share):
    packed = pack(CONTENT[kind])
    with pytest.raises(InputError, match=r"given\.gz"):
        read_bytes(kind, packed[: int(share * len(packed))])


@settings(max_examples=300)
@given(
    KINDS,
    st.floats(0, 1),
    st.integers(0, 40),
    st.binary(max_size=4) | st.sampled_from([b'"', b"'", b"\n", b"NULL"]),
)
def test_damage_gives_senses_or_a_message_naming_the_file(read_bytes, kind, share, cut, inserted):
    at = int(share * len(CONTENT[kind]))
    try:
        senses = read_bytes(kind, CONTENT[kind][:at] + inserted + CONTENT[kind][at + cut :]).senses
    except InputError as error:
        assert "given.gz" in str(error)
    else:
        assert all(sense.id and all(sense.lemmas) for sense in senses)


@pytest.mark.parametrize(
    ("kind", "word"), [("wiktionary", b"business"), ("wordnet", b"wading"), ("omegawiki", b"coast")]
)
def test_a_stray_byte_is_counted_and_the_sense_kept(read_bytes, kind, word):
    found = read_bytes(kind, CONTENT[kind].replace(word, word + b"\xff"))
    assert f"{word.decode()}\ufffd" in found.senses[0].gloss
    assert found.skipped[STRAY_BYTES] == 1


@pytest.mark.parametrize("shift", range(5))
def test_a_character_across_two_blocks_is_no_stray(shift):
    text, skipped = "x" * shift + "😀é語" * (BLOCK_BYTES // 4), Counter()
    found = [each.text for each in elements(io.BytesIO(f"<a>{text}</a>".encode()), "", ["a"], skipped)]
    assert (found, skipped) == ([text], {})


def test_records_past_the_limits_are_refused(read_bytes):
    line = b'{"word": "a", "senses": [{"glosses": ["b"]}], "x": %s}\n'
    assert read_bytes("wiktionary", line % (b'"' + b"[" * 999 + b'"')).senses
    with pytest.raises(InputError, match=r"line 1: .* deeper than"):
        read_bytes("wiktionary", line % (b"[" * MAX_NESTING + b"]" * MAX_NESTING))
    with pytest.raises(InputError, match=r"line 2: .* larger than"):
        read_bytes("wiktionary", line % b"1" + line % (b"1" * MAX_RECORD_BYTES))
    with pytest.raises(InputError, match=r"line 26: .* deeper than"):
        read_bytes("wordnet", CONTENT["wordnet"].replace(b"wading", b"<i>" * 300 + b"</i>" * 300))
    with pytest.raises(InputError, match="larger than"):
        read_bytes("wordnet", CONTENT["wordnet"].replace(b"wading", (b"<i/>" + b"x" * 2**20) * 17))


@pytest.mark.parametrize(
    "doctype",
    ['[<!ENTITY e SYSTEM "{text}">]', 'SYSTEM "{dtd}"', '[<!ENTITY % p SYSTEM "{dtd}"> %p;]'],
)
def test_entities_never_read_a_file(read_bytes, tmp_path, doctype):
    text, dtd = tmp_path / "note.txt", tmp_path / "note.dtd"
    text.write_text("from a file")
    dtd.write_text('<!ENTITY e "from a file">')
    declared = doctype.format(text=text.as_uri(), dtd=dtd.as_uri()).encode()
    content = CONTENT["wordnet"].replace(b'SYSTEM "WN-LMF-1.4.dtd"', declared).replace(b"wading", b"&e;")
    with pytest.raises(InputError, match="never read from another file") as refusal:
        read_bytes("wordnet", content)
    assert "from a file" not in str(refusal.value)


def test_a_file_s_own_entities_work_but_cannot_multiply(read_bytes):
    def with_entities(depth):
        entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(depth))
        content = CONTENT["wordnet"].replace(
            b'SYSTEM "WN-LMF-1.4.dtd"', f'[<!ENTITY e0 "x">{entities}]'.encode()
        )
        return read_bytes("wordnet", content.replace(b"wading", b"&e%d;" % depth))

    assert with_entities(1).senses[0].gloss == "a tall xxxxxxxxxx bird"
    with pytest.raises(InputError, match="entit"):
        with_entities(9)


def test_a_full_disk_is_explained_whichever_reader_meets_it():
    with pytest.raises(SemAlignError, match=r"full.*TMPDIR"), scratch("PRAGMA max_page_count = 4") as disk:
        disk.spooled(["word " * 1000] * 100, str)
