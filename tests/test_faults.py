"""Whatever interrupts a command, the next one finds the old graph or the new, and the same command succeeds."""

import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from faults import Graph, Victim, fill_disk, kill_command, kill_everything, kill_server, press_ctrl_c
from servers import processes_of, wait_until

import semalign_neo as sa
from semalign_neo.server.folder import ServerFolder

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and limits")

FIXTURES = Path(__file__).parent / "fixtures"
COMMANDS = ["import", "ontologize", "align", "review"]


class Case(NamedTuple):
    arguments: list
    old: Graph
    new: Graph
    writes: int


@pytest.fixture(scope="module")
def cases(empty_database, server, run_cli, tmp_path_factory):
    """Each command, with the graph before and after an undisturbed run. All start from reviewed links."""
    folder = tmp_path_factory.mktemp("faults")
    header = "source_id\ttarget_id\tverdict\n"
    (folder / "first.tsv").write_text(
        f"{header}00001198-n\ten-bank-en-noun-1\taccept\n00001033-n\ten-bank-en-noun-1\treject\n"
    )
    (folder / "second.tsv").write_text(
        f"{header}00001033-n\ten-bank-en-noun-3\texact\n00001198-n\ten-bank-en-noun-2\trelated\n"
    )
    entries = (FIXTURES / "wiktionary.jsonl").read_text(encoding="utf-8").splitlines(keepends=True)
    (folder / "shorter.jsonl").write_text("".join(entries[:20]), encoding="utf-8")
    commands = {
        "import": ["import", "--resource", "wiktionary", folder / "shorter.jsonl"],
        "ontologize": ["ontologize", "wt", "--disambiguator", "first"],
        "align": ["align", "wt", "wn", "--method", "only-candidate"],
        "review": ["review", "wn", "wt", "--import", folder / "second.tsv"],
    }
    with empty_database() as db:
        sa.import_resource(db, "wordnet", FIXTURES / "wordnet")
        sa.import_resource(db, "wiktionary", FIXTURES / "wiktionary.jsonl")
        sa.ontologize(db, "wt", "monosemous")
        sa.align(db, "wn", "wt", method="first")
        sa.import_review(db, "wn", "wt", folder / "first.tsv")
        note = "MATCH (s:Sense {id: 'en-bank-en-noun-1'}) CREATE (s)-[:NOTED]->(:Note {text: 'mine'})"
        sa.query(db, note, write=True)
    old, found = Graph(server.location), {}
    for name, arguments in commands.items():
        old.restore(server.location)
        run = Victim(arguments, server.location, folder / "log").wait()
        assert run.status == 0, run.stderr
        found[name] = Case(arguments, old, Graph(server.location), run.writes)
        assert found[name].new.content != old.content
        assert sum('"Decision"' in each for each in found[name].new.content) >= 2
    return found


@pytest.fixture
def moments(request):
    """Which writes to strike after: those at these shares of the way through, or with --every-moment all."""

    def choose(case, *shares):
        chosen = sorted({max(1, round(share * case.writes)) for share in shares})
        if request.config.getoption("every_moment"):
            return range(1, case.writes + 1)
        return chosen or pytest.skip("only with --every-moment")

    return choose


def check_recovery(case, location, run_cli):
    assert Graph(location).content in (case.old.content, case.new.content)
    again = run_cli(*case.arguments, "--db", location)
    assert again.status == 0, again.stderr
    assert Graph(location).content == case.new.content


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(("fault", "shares"), [(kill_command, (0.3, 0.65, 0.85, 1)), (press_ctrl_c, (0.5,))])
def test_an_interrupted_command(cases, command, fault, shares, moments, server, run_cli, tmp_path):
    case = cases[command]
    for moment in moments(case, *shares):
        case.old.restore(server.location)
        run = Victim(case.arguments, server.location, tmp_path / "log", fault, moment).wait()
        assert run.status != 0
        assert "Traceback" not in run.stderr
        check_recovery(case, server.location, run_cli)


@pytest.mark.parametrize(
    ("command", "fault", "shares"),
    [
        ("import", kill_server, [0.7]),
        ("ontologize", kill_everything, [0.5]),
        ("align", fill_disk, [0.3]),
        ("review", kill_server, []),
    ],
)
def test_a_lost_server(cases, command, fault, shares, moments, spare_folder, run_cli, tmp_path):
    case = cases[command]
    for moment in moments(case, *shares):
        sa.start_server(spare_folder)
        with sa.connect(spare_folder) as db:
            db.prepare()
        case.old.restore(spare_folder)
        run = Victim(case.arguments, spare_folder, tmp_path / "log", fault, moment).wait()
        assert run.status != 0 or moment == case.writes
        assert "Traceback" not in run.stderr
        wait_until(lambda: not processes_of(spare_folder) and not ServerFolder(spare_folder).read_ports())
        sa.start_server(spare_folder)
        check_recovery(case, spare_folder, run_cli)


@pytest.mark.parametrize("names", [("import", "import"), ("review", "ontologize")])
def test_two_commands_at_once_give_what_they_give_in_turn(cases, names, server, run_cli, tmp_path):
    cases["import"].old.restore(server.location)
    for name in names:
        assert run_cli(*cases[name].arguments, "--db", server.location).status == 0
    in_turn = Graph(server.location)
    cases["import"].old.restore(server.location)
    both = [Victim(cases[name].arguments, server.location, tmp_path / str(k)) for k, name in enumerate(names)]
    assert [run.wait().status for run in both] == [0, 0], [run.stderr for run in both]
    assert Graph(server.location).content == in_turn.content


def test_two_first_commands_at_once(db, server, tmp_path):
    for kind, listing in (("CONSTRAINT", "CONSTRAINTS"), ("INDEX", "INDEXES")):
        for row in sa.query(db, f"SHOW {listing} YIELD name WHERE name STARTS WITH 'semalign_' RETURN name"):
            sa.query(db, f"DROP {kind} {row['name']}", write=True)
    both = [
        Victim(["import", "--resource", kind, FIXTURES / file], server.location, tmp_path / kind)
        for kind, file in (("wn", "wordnet"), ("wt", "wiktionary.jsonl"))
    ]
    assert [run.wait().status for run in both] == [0, 0], [run.stderr for run in both]
    assert {each.name for each in sa.resources(db)} == {"wn", "wt"}
