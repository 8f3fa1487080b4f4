"""`connectLocal` in the packed TypeScript client: in Node, and from Vite in Chromium."""

import json
import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from tests.embedding.test_guide import A_LEGAL_MOVE, attempt, examples, run
from tests.server.helpers import HASP
from tests.support import REPOSITORY, missing, require_module, require_program
from tests.wasm.helpers import build, file_host
from tests.web.conftest import launch

COMMANDS, EXAMPLE, OWN_GAME = examples("browser.md")["In your front end"]
CLIENT = "facedown/clients/typescript"
WHIST = REPOSITORY / "examples/games/whist.py"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The manual's commands, but that this checkout builds the engine."""
    folder = tmp_path_factory.mktemp("local")
    built = shutil.ignore_patterns("node_modules", "dist", "engine", "gen", "*.tgz")
    for part in ("proto", "clients/typescript"):
        shutil.copytree(REPOSITORY / part, folder / "facedown" / part, ignore=built)
    build("wasm", "--out", folder / CLIENT / "engine")
    (folder / "package.json").write_text('{"type": "module"}')
    require_program("npm")
    commands = COMMANDS.replace("npm run engine && ", "").rstrip() + " vite@8"
    installed = attempt(require_program("sh"), "-ec", commands, folder=folder)
    if re.search("ENOTFOUND|EAI_AGAIN|ECONNREFUSED", installed.stderr):
        missing("npm cannot reach its registry")
    assert installed.returncode == 0, installed.stdout + installed.stderr
    shutil.copy(WHIST, folder)
    yield folder
    shutil.rmtree(folder)


def test_the_manuals_examples_run_in_node_which_then_ends_by_itself(project):
    (project / "main.ts").write_text(EXAMPLE)
    (project / "own.ts").write_text(OWN_GAME)
    compiler = project / CLIENT / "node_modules/.bin/tsc"
    run(compiler, "--strict", "--module", "nodenext", "main.ts", "own.ts", folder=project)
    assert re.match(A_LEGAL_MOVE, run(require_program("node"), "main.js", folder=project))
    assert re.match(r"Scores: \d", run(require_program("node"), "own.js", folder=project))


def test_one_program_gets_the_same_from_a_server_and_from_a_worker(project, server):
    code = """
        import { connect, connectLocal, observationFromJson } from "facedown-client";
        const observation = observationFromJson(JSON.parse(process.argv[3]));
        const refusal = ({ name, code, message, details }) =>
          [name, code, message, details.map(({ type }) => type)];

        async function program({ bots, tables }) {
          const bot = { iterations: 3000, seed: 1n };
          const { candidates } = await bots.getMove({ observation, bot });
          const batch = await bots.getMoves({ observations: [observation, {}], bot });
          let last;
          for await (last of bots.analyze({ observation, bot }));
          const long = { observation, bot: { timeMs: 60000 } };
          const hurried = await bots.getMove(long, { timeoutMs: 2000 });
          const stop = new AbortController();
          setTimeout(() => stop.abort(), 50);
          return {
            candidates,
            batch: batch.results.map(({ outcome }) => outcome.value.move ?? outcome.value),
            analyzed: last.candidates,
            hurried: hurried.stoppedBy,
            cancelled: await bots.getMove(long, { signal: stop.signal }).catch((e) => e.code),
            wrong: await bots.getMove({ observation, bot: { name: "?" } }).catch(refusal),
            absent: await tables.getView({ tableId: "a", seatToken: "b" }).catch(refusal),
          };
        }

        const local = connectLocal({ engine: new URL(process.argv[4]), games: ["hasp"] });
        await local.ready;
        const outcomes = [await program(connect(process.argv[2])), await program(local)];
        local.close();
        outcomes.push(await local.bots.listGames({}).catch(refusal));
        console.log(JSON.stringify(outcomes, (_, v) => (typeof v === "bigint" ? `${v}` : v)));
    """
    (project / "both.js").write_text(code)
    given = (server.http_url, json.dumps(HASP), (project / CLIENT / "engine").as_uri())
    remote, local, closed = json.loads(
        run(require_program("node"), "both.js", *given, folder=project)
    )
    assert local == remote
    assert closed == ["ConnectError", 14, "[unavailable] the engine is closed", []]


@contextmanager
def vite_build(vite, project):
    run(vite, "build", "--base", "./", "--outDir", "www/app", folder=project)
    with file_host(project / "www") as url:
        yield f"{url}/app/"


@contextmanager
def vite_dev(vite, project):
    command = [vite, "dev", "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, text=True) as dev:
        try:
            plain = (re.sub(r"\x1b\[\d+m", "", line) for line in dev.stdout)
            yield next(url for line in plain for url in re.findall(r"http://\S+", line))
        finally:
            dev.terminate()


@pytest.mark.parametrize("serve", [vite_build, vite_dev])
def test_a_page_from_vite_plays_in_a_browser(project, serve):
    (project / "page.ts").write_text(OWN_GAME)
    (project / "index.html").write_text('<script type="module" src="/page.ts"></script>')
    vite = project / "node_modules/.bin/vite"
    playwright = require_module("playwright.sync_api").sync_playwright()
    with serve(vite, project) as url, playwright as it, launch(it, "chromium") as browser:
        page = browser.new_page()
        page.add_init_script("said = new Promise((hear) => (console.log = onerror = hear))")
        page.goto(url)
        said = page.evaluate("said")
    assert re.match(r"Scores: \d", said), said
