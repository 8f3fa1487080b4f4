"""The TypeScript client reads what the server reads. tests/embedding runs the guide's examples."""

import json
import re
import shutil

import pytest

from facedown.base.reading import read_message
from facedown.v1.game_pb2 import Observation
from tests.embedding.test_guide import attempt, run
from tests.server.helpers import HASP, POSITIONS, serving
from tests.support import REPOSITORY, missing, require_program


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    """Runs a module in the built client's folder, and gives the JSON that it prints."""
    program, root = require_program("node"), tmp_path_factory.mktemp("typescript")
    built = shutil.ignore_patterns("node_modules", "dist", "gen")
    for part in ("proto", "clients/typescript"):
        shutil.copytree(REPOSITORY / part, root / part, ignore=built)
    folder = root / "clients/typescript"
    installed = attempt(require_program("npm"), "ci", folder=folder)
    if re.search("ENOTFOUND|EAI_AGAIN|ECONNREFUSED", installed.stderr):
        missing("npm cannot reach its registry")
    assert installed.returncode == 0, installed.stdout + installed.stderr

    def evaluate(code, given):
        (folder / "main.js").write_text(f"const given = {json.dumps(given)};\n{code}")
        return json.loads(run(program, "main.js", folder=folder))

    yield evaluate
    shutil.rmtree(root)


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
          rules: rulesFromJson({ own: { game: "whist", options: { tricks: 2 } } }),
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
        assert sum(node(code, server.http_url)) == 2
