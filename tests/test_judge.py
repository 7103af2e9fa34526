"""The judge: a function, or a local server that speaks the chat protocol."""

import json
import logging
import threading
from dataclasses import replace

import pandas as pd
import pytest
import rdflib
from chat_server import ChatServer, answers_to, completion, failure, question_in
from hypothesis import given
from hypothesis import strategies as st
from lexicons import FIXTURES, import_rows
from reviewing import MINE, THEIRS, decide, load

import semalign_neo as sa
from semalign_neo.alignment.judging import prompt
from semalign_neo.alignment.judging.answers import usable_answers
from semalign_neo.alignment.judging.asking import PATIENCE, Hearing
from semalign_neo.alignment.judging.options import checked_judge, identity_of

EVERYTHING = (0, 1)
KEY = "sk-only-for-this-test"
QUESTION = sa.Question(
    "bank", "noun", ["a slope"], ["a shore", "a firm"], [(0, 0), (0, 1)], [["bank"]], [["bank"], ["bank"]]
)


@pytest.fixture
def chat(monkeypatch):
    monkeypatch.setenv("SEMALIGN_JUDGE_KEY", KEY)
    with ChatServer() as server:
        yield server


def heard(chat, questions=(QUESTION,), **options):
    hearing = Hearing(None, checked_judge(sa.Judge(chat.url, "m", **options), None, None))
    hearing.ask(list(questions))
    return hearing.report


def many_questions(count):
    return [replace(QUESTION, source=[f"slope {number}"]) for number in range(count)]


def in_turn(*replies):
    waiting = iter(replies)
    return lambda request: next(waiting, None) or completion(answers_to(request))


class Recorder:
    """Links the glosses that hold these two words, and no others."""

    def __init__(self, source_word, target_word, relation="related"):
        self.words, self.relation, self.questions = (source_word, target_word), relation, []

    def __call__(self, question):
        self.questions.append(question)
        return {
            (i, j): (self.relation, 0.8)
            if self.words[0] in question.source[i] and self.words[1] in question.target[j]
            else ("none", 0.05)
            for i, j in question.pairs
        }


@pytest.fixture
def align(db, tmp_path):
    load(db, tmp_path, "mine", MINE)
    load(db, tmp_path, "theirs", THEIRS)

    def run(asked, names=("mine", "theirs"), **options):
        judge = asked and sa.Judge(asked, band=EVERYTHING)
        return sa.align(
            db, *names, method="gloss", encoder="none", candidates="lemmas", judge=judge, **options
        )

    return run


def test_a_judged_link_says_so_everywhere_and_a_reviewer_outranks_it(db, align, cli, tmp_path):
    judge = Recorder("river", "snow", "broader")
    run = align(judge, judge_model="large")
    bank = next(question for question in judge.questions if question.lemma == "bank")
    assert (bank.source, bank.target) == tuple(
        [row[2] for row in side if row[1] == "bank"] for side in (MINE, THEIRS)
    )
    assert (run.judging.answered, run.judging.questions) == (run.candidates, 4)
    (link,) = sa.links(db, "mine", "theirs")
    assert link == sa.Link("m1", "t3", link.score, "broader", 0.8, reviewed=False, judge="large")
    assert sa.status(db).runs[0]["judge"] == "large"
    assert "large, a model and no reviewer" in cli("explain", "mine:m1", "theirs:t3", "--no-graph").stdout
    refused = sa.explain(db, "mine:m1", "theirs:t1", graph=False)
    assert (refused.judge, refused.outcome) == ("large", "turned down by the judge")
    sa.export(db, "mine", "theirs", tmp_path / "links.sssom.tsv", format="sssom")
    exported = (tmp_path / "links.sssom.tsv").read_text(encoding="utf-8")
    assert "language model large" in exported and "ManualMappingCuration" not in exported
    sa.export(db, "mine", "theirs", tmp_path / "links.ttl")
    marked = """SELECT ?remark { ?a skos:narrowMatch ?b . [] rdfs:comment ?remark ;
        owl:annotatedSource ?a ; owl:annotatedProperty skos:narrowMatch ; owl:annotatedTarget ?b }"""
    ((remark,),) = rdflib.Graph().parse(tmp_path / "links.ttl").query(marked)
    assert "language model large" in remark
    sa.export(db, "mine", "theirs", tmp_path / "mine.xml", format="lmf")
    assert (tmp_path / "mine.xml").read_text(encoding="utf-8").count(f"theirs:t3: {remark}") == 1
    sa.export(db, "mine", "theirs", tmp_path / "table.tsv", format="table")
    table = pd.read_csv(tmp_path / "table.tsv", sep="\t", index_col="id")
    assert table["theirs_auto_remark"].dropna().to_dict() == {"m1": str(remark)}
    sa.export_review(db, "mine", "theirs", tmp_path / "sheet.tsv")
    assert "\tbroader, by the judge\t" in (tmp_path / "sheet.tsv").read_text(encoding="utf-8")

    decide(db, "m1", "t3", "reject")
    decide(db, "m1", "t1", "accept")
    assert align(judge, judge_model="large").judging.changed == run.judging.changed - 2
    assert [(each.target_id, each.reviewed, each.judge) for each in sa.links(db, "mine", "theirs")] == [
        ("t1", True, None)
    ]
    sa.import_resource(db, "table", tmp_path / "table.tsv", name="mine", language="en")
    align(None)
    sa.export(db, "mine", "theirs", tmp_path / "again.tsv", format="table")
    again = pd.read_csv(tmp_path / "again.tsv", sep="\t", index_col="id")
    assert list(again) == list(table) and again["theirs_auto_remark"].isna().all()


def test_a_run_reports_a_link_whose_relation_changed(align):
    align(Recorder("river", "snow", "broader"))
    run = align(Recorder("river", "snow", "related"))
    assert (run.new, run.gone, [link.relation for link in run.changed]) == ([], [], ["related"])


def test_a_limit_and_an_interruption_lose_nothing_and_no_pair_is_asked_twice(db, align, capsys):
    align(None)
    scores = sa.scored_pairs(db, "mine", "theirs")
    most_doubtful = scores.source_id[(scores.confidence - 0.5).abs().idxmin()]
    judge = Recorder("river", "snow", "broader")
    assert align(judge, judge_limit=0).judging.postponed == len(scores) and not judge.questions
    assert "4 questions on 14 pairs, about" in capsys.readouterr().err
    align(judge, judge_limit=1, judge_model="large")
    assert [question.lemma for question in judge.questions] == [
        row[1] for row in MINE if row[0] == most_doubtful
    ]

    def interrupted(question):
        if len(judge.questions) == 2:
            raise KeyboardInterrupt
        return judge(question)

    with pytest.raises(KeyboardInterrupt):
        align(interrupted, judge_model="large")
    sa.clear_cache(db)
    align(judge, judge_model="large")
    assert align(judge, ("theirs", "mine"), judge_model="large").judging.remembered == len(scores)
    assert sorted(question.lemma for question in judge.questions) == ["bank", "crane", "port", "tag"]
    assert [link.relation for link in sa.links(db, "mine", "theirs")] == ["broader"]
    assert align(judge, judge_model="other").judging.questions == 4


def test_a_server_from_the_command_line(db, align, cli, chat, tmp_path):
    options = "--judge", chat.url, "--judge-model", "m", "--judge-band", 0, 1, "--encoder", "none"
    done = cli(
        "align", "mine", "theirs", "--method", "gloss", "--candidates", "lemmas", *options, "--verbose"
    )
    assert "settled 14 of 14 doubtful pairs, with 4 new questions" in done.stdout
    assert {headers["Authorization"] for headers in chat.headers} == {f"Bearer {KEY}"}
    assert KEY not in done.stdout + done.stderr + str(sa.query(db, "MATCH (n) RETURN properties(n) AS all"))

    gold = tmp_path / "gold.tsv"
    gold.write_text("source_id\ttarget_id\trelation\nm1\tt3\trelated\nm2\tt4\trelated\n")
    scores = cli("evaluate", "mine", "theirs", "--gold", gold, "--method", "gloss", *options, "--json").json
    assert (scores["methods"]["gloss"]["f1"], scores["judging"]["remembered"]) == (1, 2)

    rows = tmp_path / "pairs.tsv"
    rows.write_text("Kran\tnoun\tein Vogel\teine Maschine\n" * 2)
    for _ in range(2):
        assert cli("classify", rows, "--language", "de", *options).stdout.count("\trelated\n") == 2
    assert len(chat.requests) == 5


def test_only_the_band_is_asked_about_and_only_listed_pairs():
    rows = [("bank", "noun", one[2], other[2]) for one in MINE[:2] for other in THEIRS[:4]][1:]
    table = [dict(zip("abcd", row, strict=True)) for row in rows]
    own = sa.classify(table, "de", encoder="none")
    low = sorted(row.confidence for row in own)[4] - 1e-6
    judge = Recorder("river", "snow")
    judged = sa.classify(table, "de", encoder="none", judge=sa.Judge(judge, band=(low, 1)))
    (question,) = judge.questions
    assert (question.pos, len(question.source), len(question.target)) == ("noun", 2, 4)
    assert {(question.source[i], question.target[j]) for i, j in question.pairs} == {
        (row.source_gloss, row.target_gloss) for row in own if row.confidence >= low
    }
    assert [row for row in judged if not row.judge] == [row for row in own if row.confidence < low]


def test_the_judge_chooses_among_parents_and_other_words(db, tmp_path):
    sa.import_resource(db, "wordnet", FIXTURES / "wordnet")
    import_rows(db, tmp_path, "mine", ("egret", "egret", "A white bird that wades in a river."))

    def run(judge):
        sa.align(db, "mine", "wn", method="gloss", encoder="none", attach=True, judge=judge)
        (link,) = sa.links(db, "mine", "wn")
        return link

    def exported(*names):
        return sa.export(db, *names, tmp_path / "links.tsv", format="tsv", overwrite=True).links

    def last_one(seeking, relation):
        def judge(question):
            *others, last = question.pairs
            answers = dict.fromkeys(others, ("none", 0.1))
            if question.seeking == seeking:
                chosen.append(question.target[last[1]])
            return answers | {last: (relation, 0.9) if question.seeking == seeking else ("none", 0.1)}

        return sa.Judge(judge, band=EVERYTHING)

    for seeking, relation in (("parent", "narrower"), ("counterparts", "exact"), ("parent", "exact")):
        chosen = []
        link = run(last_one(seeking, relation))
        assert (link.relation, link.attached, link.judge) == (relation, relation == "narrower", "judge")
        assert [sa.explain(db, "mine:egret", f"wn:{link.target_id}", graph=False).target.gloss] == chosen
        assert exported("mine", "wn") == 1
    unliked = run(last_one("nothing", ""))
    assert (unliked.attached, unliked.judge) == (True, None) and unliked.confidence <= 0.1
    assert "chose none" in sa.explain(db, "mine:egret", f"wn:{unliked.target_id}", graph=False).summary
    assert exported("mine", "wn") == exported("wn", "mine") == sa.concepts(db, "mine", "wn").edges == 0
    sa.decide(db, "mine", "wn", "egret", unliked.target_id, "accept")
    assert exported("mine", "wn") == sa.concepts(db, "mine", "wn").edges == 1


def test_the_judge_chooses_across_languages_from_either_side(db, tmp_path):
    import_rows(db, tmp_path, "de", ("k", "Kran", "Maschine zum Heben"), language="de")
    load(db, tmp_path, "theirs", THEIRS)
    judge = Recorder("machine", "Maschine", "broader")
    words = [{"english": "crane", "german": "Kran"}]
    sa.align(db, "theirs", "de", wordlist=words, encoder="none", judge=sa.Judge(judge, band=EVERYTHING))
    (question,) = judge.questions
    assert (question.lemma, question.languages, len(question.target)) == ("Kran", ("en", "de"), 1)
    assert [(link.target_id, link.relation, link.judge) for link in sa.links(db, "de", "theirs")] == [
        ("t6", "narrower", "Recorder")
    ]


@pytest.mark.parametrize(
    "first",
    [
        failure(429),
        failure(500),
        failure(400, "response_format is not supported"),
        completion("I think they are the same."),
        completion(None),
        completion('{"answers": [{"source": 0, "target": 0, "relation": "exact", "probability": 1}, {"sour'),
    ],
)
def test_a_fault_that_passes_is_retried(chat, first):
    chat.reply = in_turn(first)
    assert (heard(chat).answered, len(chat.requests)) == (2, 2)
    assert len(question_in(chat.requests[1])["pairs"]) == (1 if "sour" in str(first) else 2)


@pytest.mark.parametrize(
    ("reply", "cause", "asked"),
    [
        (failure(401, f"Incorrect API key provided: {KEY}"), "refused the key in SEMALIGN_JUDGE_KEY", 1),
        (failure(404), "has no chat model named m", 1),
        (failure(429), "rate limit", PATIENCE),
        (failure(400, f"Too long for {KEY}"), r"answered 400 \('Too long for \[key\]'\)", PATIENCE),
        (completion(None, "I cannot help with that."), "refused to answer", PATIENCE),
        (completion("[]"), "could not be read", PATIENCE),
        ((200, {"choices": []}), "no chat completion", PATIENCE),
    ],
)
def test_a_fault_that_lasts_gets_one_sentence(chat, caplog, reply, cause, asked):
    chat.reply = lambda request: reply
    caplog.set_level(logging.DEBUG)
    with pytest.warns(
        sa.SemAlignWarning, match=f"left 40 doubtful pairs to our own model.*{cause}"
    ) as warned:
        report = heard(chat, many_questions(20), parallel=1)
    assert (report.questions, report.failed, report.postponed) == (asked, 2 * asked, 40 - 2 * asked)
    assert len(warned) == 1 and KEY not in caplog.text


def test_a_time_out_is_retried_and_requests_run_side_by_side(chat):
    together, retried = threading.Barrier(4), threading.Event()
    chat.reply = lambda request: (together.wait(60), completion(answers_to(request)))[1]
    assert heard(chat, many_questions(8)).answered == 16

    def reply(request):
        retried.wait(60) if len(chat.requests) == 9 else retried.set()
        return completion(answers_to(request))

    chat.reply = reply
    assert heard(chat, timeout=0.3).answered == 2 and retried.is_set()


def test_a_question_that_failed_goes_last_next_time(db):
    asked = []

    def judge(question):
        asked.append(question.source[0])
        raise KeyError("no such word")

    for _ in range(2):
        with pytest.warns(sa.SemAlignWarning, match="raised KeyError"):
            Hearing(db, sa.Judge(judge, limit=1)).ask(many_questions(2))
    assert asked == ["slope 0", "slope 1"]


def test_the_users_openai_account_goes_to_no_judge(chat, monkeypatch):
    monkeypatch.delenv("SEMALIGN_JUDGE_KEY")
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: private\nauthorization: private")
    assert heard(chat).answered == 2 and "private" not in str(chat.headers[0])


def test_only_known_relations_of_the_pairs_asked_about_are_taken():
    for wrong in (("same", 0.9), ("exact", 90), ("exact", float("nan")), ("exact",), None, "no", (None, 1)):
        given = {(0, 0): wrong, (0, 1): ("None", 0.75), (5, 5): ("exact", 1)}
        assert usable_answers(QUESTION, given) == {(0, 1): ("none", 0.25)}
    answer = '{"source": 0, "target": 0, "relation": "%s", "probability": 1}'
    reply = f"<think>{answer % 'none'}</think>Here:\n```json\n[{answer % 'exact'}]\n```"
    assert prompt.read_reply(reply) == {(0, 0): ("exact", 1)}


@given(st.text(max_size=100))
def test_any_gloss_stays_data_and_any_reply_can_be_read(text):
    system, user = prompt.messages(replace(QUESTION, source=[text]))
    assert system["content"] == prompt.INSTRUCTIONS
    assert json.loads(user["content"])["source"][0]["gloss"] == text
    assert usable_answers(QUESTION, prompt.read_reply('{"source": ' + text + "}")) == {}


def test_an_edit_inside_a_comprehension_makes_another_judge():
    def identity(relation):
        names = {}
        exec(f"def judge(question): return {{pair: ({relation!r}, 0.9) for pair in question.pairs}}", names)
        return identity_of(sa.Judge(names["judge"]))

    assert identity("exact") == identity("exact") != identity("related")


def test_two_closures_share_no_answers():
    one, other = (sa.Judge(lambda question, n=n: {}) for n in range(2))
    assert identity_of(one) == identity_of(replace(one, limit=3)) != identity_of(other)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"judge": "localhost:11434", "judge_model": "m"}, "must be the address"),
        ({"judge": f"http://me:{KEY}@localhost/v1", "judge_model": "m"}, "no password"),
        ({"judge": "http://localhost/v1"}, "judge_model"),
        ({"judge_model": "m"}, "Set `judge`"),
        ({"judge": len, "judge_limit": -1}, "0 or more"),
        ({"judge": sa.Judge(len, band=(0.9, 0.1))}, "lower first"),
    ],
)
def test_bad_options_are_refused_before_any_work(options, message):
    with pytest.raises(sa.InputError, match=message) as error:
        sa.classify("absent.tsv", "de", **options)
    assert KEY not in str(error.value)
