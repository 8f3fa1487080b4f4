"""The TypeScript client: the guide's examples run, and it reads what the server reads."""

import json
import re
import shutil

import pytest

from facedown.base.reading import read_message
from facedown.v1.game_pb2 import Observation
from tests.embedding.test_guide import A_LEGAL_MOVE, GUIDE, attempt, run
from tests.server.helpers import HASP, POSITIONS, serving
from tests.support import REPOSITORY, missing, require_program

CLIENT = "facedown/clients/typescript"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A folder in which the guide's commands have built and installed the client."""
    require_program("npm")
    folder = tmp_path_factory.mktemp("typescript")
    built = shutil.ignore_patterns("node_modules", "dist", "engine", "gen", "*.tgz")
    for part in ("proto", "clients/typescript"):
        shutil.copytree(REPOSITORY / part, folder / "facedown" / part, ignore=built)
    (folder / "package.json").write_text('{"type": "module"}')
    installed = attempt(require_program("sh"), "-ec", GUIDE["TypeScript"][0], folder=folder)
    if re.search("ENOTFOUND|EAI_AGAIN|ECONNREFUSED", installed.stderr):
        missing("npm cannot reach its registry")
    assert installed.returncode == 0, installed.stdout + installed.stderr
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def node(project):
    """Runs a module in the project, and gives the JSON that it prints."""

    def evaluate(code, given):
        (project / "try.js").write_text(f"const given = {json.dumps(given)};\n{code}")
        return json.loads(run(require_program("node"), "try.js", folder=project))

    return evaluate


def test_the_guides_example(project, server):
    code = GUIDE["TypeScript"][1].replace("http://127.0.0.1:8080", server.http_url)
    (project / "main.ts").write_text(code)
    compiler = project / CLIENT / "node_modules/.bin/tsc"
    run(compiler, "--strict", "--module", "nodenext", "main.ts", folder=project)
    assert re.match(A_LEGAL_MOVE, run(require_program("node"), "main.js", folder=project))


def test_the_whole_match_of_the_clients_own_example(project, start_server):
    token = "a-token-for-this-test"
    example = (require_program("npm"), "run", "example", "--", start_server(token=token).http_url)
    output = run(*example, folder=project / CLIENT, FACEDOWN_TOKEN=token)
    assert "seat 0: " in output
    assert re.search(r"Seats (0 and 2|1 and 3) win\. Score: \d+-\d+\n$", output)
    refused = attempt(*example, folder=project / CLIENT, FACEDOWN_TOKEN="")
    assert refused.returncode == 1
    assert "[unauthenticated]" in refused.stderr


def test_the_lock_file_names_no_host():
    assert "://" not in (REPOSITORY / "clients/typescript/package-lock.json").read_text()


def test_every_sample_and_every_spelling_is_read_as_the_server_reads_it(node):
    docs = "".join(page.read_text(encoding="utf-8") for page in REPOSITORY.glob("docs/**/*.md"))
    games = {field.json_name for field in Observation.DESCRIPTOR.fields}
    blocks = re.findall(r'```json\n(\{\s*"(\w+)".*?)```', docs, re.DOTALL)
    samples = [
        *(json.loads(block) for block, key in blocks if key in games),
        *(json.loads(file.read_text()) for file in POSITIONS.glob("*.json")),
        *({"hasp": HASP["hasp"] | {"rules": {"tie": tie}}} for tie in ("nobody", " Defenders")),
        {"basketball": {"rules": {"layout": "columns", "free_throw": [0.5, "０.７"]}}},
        {"Oh-Hell": {"Seat": "１", "TURNED_UP": "SA"}},
    ]
    code = """
        import { toBinary } from "@bufbuild/protobuf";
        import { observationFromJson, ObservationSchema } from "facedown-client";
        const read = (json) => [...toBinary(ObservationSchema, observationFromJson(json))];
        console.log(JSON.stringify(given.map(read)));
    """
    read = [Observation.FromString(bytes(data)) for data in node(code, samples)]
    assert read == [read_message(sample, Observation) for sample in samples]


def test_what_is_wrong_is_still_refused_by_name(node):
    wrong = [{"hasp": {"tei": 1}}, {"hasp": {"tie": "x"}}, {"hasp": {"tie": 1, "Tie": 1}}]
    code = """
        import { rulesFromJson } from "facedown-client";
        const refusal = (json) => { try { rulesFromJson(json); } catch (e) { return e.message; } };
        console.log(JSON.stringify(given.map(refusal)));
    """
    for message, words in zip(node(code, wrong), ("tei", '"x"', "given twice"), strict=True):
        assert words in message


def test_it_plays_a_game_of_your_own(node, tmp_path):
    code = """
        import { connect, rulesFromJson } from "facedown-client";
        const { bots, tables } = connect(given);
        const bot = { iterations: 20 };
        const { tableId, seatTokens } = await tables.createTable({
          rules: rulesFromJson({ own: { game: "whist", options: { tricks: 1, target: 2 } } }),
          players: [{}, { bot }, { bot }, { bot }],
        });
        const seat = { tableId, seatToken: seatTokens[0] };
        for await (const { event } of tables.watchEvents(seat)) {
          if (event?.view.turn) {
            const { observation } = event.view.description;
            const { move } = await bots.getMove({ observation, bot });
            await tables.playMove({ ...seat, move, turn: event.view.turn });
          }
          if (event?.view.over) console.log(JSON.stringify(event.view.description.scores));
        }
    """
    whist = REPOSITORY / "examples" / "games" / "whist.py"
    with serving(tmp_path, "--load", whist, "--http-port", "0") as server:
        assert max(node(code, server.http_url)) == 2


def test_it_invites_a_friend_who_joins_once(node, server):
    code = """
        import { Code, connect, invitationLink, newSeatToken } from "facedown-client";
        const { tables } = connect(given);
        const { tableId, invitations } = await tables.createTable({
          game: "basketball",
          players: [{ name: "Ana" }, { invited: true }],
        });
        const link = invitationLink(given, tableId, invitations[1]);
        const join = (seatToken) =>
          tables.joinTable({ tableId, invitation: invitations[1], name: "Bo", seatToken });
        const seatToken = newSeatToken();
        const seats = [(await join(seatToken)).seat, (await join(seatToken)).seat];
        const refusal = await join(newSeatToken()).catch((error) => Code[error.code]);
        const { seating } = await tables.getView({ tableId, seatToken });
        console.log(JSON.stringify([link, seats, refusal, seating.players.map((p) => p.name)]));
    """
    link, *outcome = node(code, server.http_url)
    assert re.fullmatch(rf"{server.http_url}/#table=\w{{24}}&invitation=\w{{48}}", link)
    assert outcome == [[1, 1], "FailedPrecondition", ["Ana", "Bo"]]
