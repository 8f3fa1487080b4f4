"""The API and operating pages say what the server does."""

import json
import re

import typer.main

from facedown._cli import build_app
from facedown.server.settings import Settings
from tests.server.helpers import BOT_SERVICE, fetch
from tests.support import REPOSITORY

API = (REPOSITORY / "docs" / "api.md").read_text(encoding="utf-8")
OPERATING = (REPOSITORY / "docs" / "operating.md").read_text(encoding="utf-8")


def block(language):
    return re.search(f"```{language}\n(.*?)```", API, re.DOTALL)[1]


def test_the_full_example_gets_an_answer_like_the_one_shown(server):
    request = re.search(r"-d '(.*?)'", API, re.DOTALL)[1]
    answer = fetch(server.http_url, BOT_SERVICE + "GetMove", request.encode()).json
    shown = json.loads(block("json"))
    assert answer.keys() == shown.keys()
    assert answer["candidates"][0].keys() == shown["candidates"][0].keys()
    assert answer["move"] == shown["move"]


def test_every_flag_is_documented_with_its_real_default():
    rows = dict(re.findall(r"^\| (`--.*?) \| (.*?) \|", OPERATING, re.MULTILINE))
    for option in typer.main.get_command(build_app()).commands["serve"].params:
        (documented,) = [
            default for flags, default in rows.items() if f"`{option.opts[0]}`" in flags
        ]
        default = getattr(Settings, option.name, None)
        if default:
            assert documented.strip("`") == option.show_default == str(default)


def test_every_metric_is_documented(server, client):
    client.list_games()
    names = re.findall(r"# TYPE (facedown_\w+)", fetch(server.http_url, "/metrics").body.decode())
    documented = re.findall(r"`(facedown_\w+)", OPERATING)
    assert {name for name in names if not name.endswith("_created")} == set(documented)
