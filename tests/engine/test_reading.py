"""Input is read the way people write it, or refused with the field and the cause."""

import json
from decimal import Decimal

import numpy as np
import pytest
from google.protobuf import descriptor_pool, message_factory, struct_pb2, text_format
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.json_format import MessageToDict, ParseDict

import facedown
from facedown.base.reading import MAX_MESSAGE_BYTES, parse_json, read_message
from facedown.base.text import quote
from facedown.v1.bot_service_pb2 import GetMoveRequest
from facedown.v1.game_pb2 import Observation
from tests.engine.playing import every_setup, positions

NAMING = {"seat": 0, "dealer": 3, "hand": ["B5", "V10", "Y1"]}
TEXT = json.dumps({"hasp": NAMING | {"hand": ["ｂ５", "V10", "Y1"]}}, indent=1, ensure_ascii=False)


def understood(source):
    return facedown.describe(source).observation


def refusal(source):
    with pytest.raises(facedown.InvalidArgumentError) as caught:
        read_message(source, Observation)
    return str(caught.value)


def nested(depth, width=1):
    value = [0]
    for _ in range(depth):
        value = [value] * width
    return value


def retyped(data, change):
    """With every key and every text changed."""
    if isinstance(data, dict):
        return {change(key): retyped(value, change) for key, value in data.items()}
    if isinstance(data, list):
        return [retyped(item, change) for item in data]
    return change(data) if isinstance(data, str) else data


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_files_as_they_are_saved(mark, encoding):
    text = mark + TEXT.replace("\n", "\r\n") + "\r\n"
    assert understood(text.encode(encoding)) == understood(text) == understood({"hasp": NAMING})


@pytest.mark.parametrize(
    "text",
    [
        '｛"hasp"：\u3000{"seat": ０，"dealer": ３, "hand": ［"B5", "V10", "Y1"］}｝',
        "{“hasp”: {“seat”: 0, ”dealer”: 3, ＂hand＂: [“B5”, “V10”, “Y1”]}}",
    ],
)
def test_full_width_and_curly_punctuation(text):
    assert understood(text) == understood({"hasp": NAMING})


def test_the_text_inside_strings_is_kept():
    assert parse_json('["\\"：“ｂ”\\\\"，"５"]') == ['"：“ｂ”\\', "５"]


@pytest.mark.parametrize("data", [TEXT.encode("utf-32"), bytearray(TEXT.encode())], ids=type)
def test_other_bytes(data):
    assert understood(data) == understood({"hasp": NAMING})


@every_setup
@pytest.mark.parametrize(
    "change",
    [
        str.upper,
        str.lower,
        lambda text: f" {text}\t\u3000".replace(":", " : "),
        lambda text: "".join(chr(ord(letter) + 0xFEE0) for letter in text),
    ],
    ids=["upper", "lower", "spaced", "full-width"],
)
def test_any_case_spacing_and_width(game, rules, change):
    for position in positions(game, rules, seed=1)[::15]:
        assert understood(retyped(position, change)) == understood(position)


@every_setup
def test_the_reader_agrees_with_protobufs_own_json(game, rules):
    message = understood(positions(game, rules, seed=1)[-3])
    for snake_case in (False, True):
        data = MessageToDict(
            message, preserving_proto_field_name=snake_case, use_integers_for_enums=snake_case
        )
        assert read_message(data, Observation) == message


@pytest.mark.parametrize("three", [3, 3.0, "3", " ３ ", "3.0", np.int64(3), Decimal(3)], ids=repr)
def test_numbers(three):
    assert read_message({"hasp": {"dealer": three}}, Observation).hasp.dealer == 3


@pytest.mark.parametrize(("text", "truth"), [("True", True), ("ｙｅｓ", True), (" OFF", False)])
def test_truth_as_a_flag_gives_it(text, truth):
    assert read_message({"beliefs": text}, GetMoveRequest).beliefs is truth


def test_a_large_seed_keeps_every_digit():
    assert read_message({"bot": {"seed": str(2**63 - 1)}}, GetMoveRequest).bot.seed == 2**63 - 1


@pytest.mark.parametrize("layout", ["columns", "Columns", "LAYOUT_COLUMNS", 2])
def test_enum_values(layout):
    message = read_message({"basketball": {"rules": {"layout": layout}}}, Observation)
    assert message.basketball.rules.layout == 2


def test_null_is_the_same_as_left_out():
    assert understood({"ohHell": None, "hasp": NAMING | {"moves": None}}) == understood(TEXT)


def test_the_colours_of_a_block_come_in_either_order():
    match = facedown.new_match("basketball", seed=1)
    for move in (match.legal_moves(0)[0], match.legal_moves(1)[0], "attack:26", "Block:br"):
        match.play(move)
    assert match.moves[-1][1] == "block:RB"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"hands": []}, "hands: is not a known field: did you mean hand?"),
        ({"zzz": 1}, "zzz: is not a known field: use rules, seat, dealer"),
        ({"\x1b[2J": 1}, "\\x1b[2J: is not a known field"),
        ({"turnedUp": "Y2", "turned_up": "Y3"}, "turnedUp: is given twice"),
        ({"seat": True}, "seat: must be a number, not True"),
        ({"seat": np.True_}, "seat: must be a number"),
        ({"seat": "one"}, "seat: must be a number, not 'one'"),
        ({"seat": float("nan")}, "seat: must be a number, not nan"),
        ({"seat": 1.5}, "seat: must be a whole number, not 1.5"),
        ({"seat": 2**31}, "seat: is out of range: 2147483648"),
        ({"seat": 10**5000}, "seat: must be a number, not a huge number"),
        ({"seat": nested(5000)}, "seat: must be a number, not [[[[...]]]]"),
        ({"seat": nested(60, width=2)}, "seat: must be a number"),
        ({"hand": "B5 B6"}, "hand: must be a list, not 'B5 B6'"),
        ({"hand": ["B5", 6]}, "hand[1]: must be text, not 6"),
        ({"hand": ["\ud800"]}, "hand[0]: must be text, not '\\ud800'"),
        ({"hand": ["B5"] * 1025}, "hand: has more than 1024 entries"),
        ({"hand": ["B" * 1025]}, "hand[0]: is longer than 1024 characters"),
        ({"rules": 4}, "rules: must be an object, not 4"),
        ({"rules": {"tie": "us"}}, "rules.tie: must be one of nobody, defenders, not 'us'"),
        ({"rules": {"cardValues": [1]}}, "rules.cardValues: must be a short object"),
        ({"rules": {"cardValues": {"Y1": "x"}}}, "rules.cardValues.Y1: must be a number"),
    ],
)
def test_a_bad_field_is_named(fields, message):
    assert refusal({"hasp": fields}).startswith(f"hasp.{message}")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b" \r\n", "the input is empty"),
        (b"\x82\xa0\xff", "the input is not text: save it as UTF-8 or UTF-16"),
        ('{"hasp": {\n  "seat" 1}}', "the input is not JSON: Expecting ':' delimiter at line 2"),
        ('{"hasp": {},\n}', "the input is not JSON: remove the comma after the last entry"),
        ('{"hasp": [1, ]}', "the input is not JSON: remove the comma after the last entry"),
        ("// mine\n{}", "the input is not JSON: remove the comment at line 1"),
        ("```json\n{}\n```", "the input is not JSON: remove the Markdown fence"),
        ("{'hasp': {}}", "the input is not JSON: use double quotes at line 1, column 2"),
        ('"５' + '\\"' * 30_000, "the input is not JSON: Unterminated string starting at line 1"),
        ('{"hasp": {}, "hasp": {}}', "the key 'hasp' is given twice"),
        ("[" * 60_000, "the input is nested too deeply"),
        ("1" * 5000, "the input holds a number that is too long"),
        (" " * (MAX_MESSAGE_BYTES + 1), "the input is larger than the limit of 65536 bytes"),
        ([], "the input must be an object, not []"),
        ({"hasp": {}, "ohHell": {}}, "ohHell: clashes with hasp"),
        ({"hasp": {1: 1}}, "hasp: has the key 1, which is not text"),
        ({"basketball": {"substituted": 1}}, "basketball.substituted: must be true or false"),
        (Observation(hasp=NAMING).hasp, "the input must be an object, not <HaspObservation>"),
    ],
    ids=quote,
)
def test_bad_input_as_a_whole(source, message):
    assert refusal(source).startswith(message)


def test_no_depth_of_nesting_gets_past_both_the_parser_and_the_message():
    for depth in range(850, 1001):
        assert refusal('{"hasp": {"seat": ' + "[" * depth + "]" * depth + "}}")


@pytest.fixture(scope="module")
def loose():
    """A message with each kind of free-form field, and a list of messages."""
    fields = [
        ("options", "google.protobuf.Struct", "OPTIONAL"),
        ("value", "google.protobuf.Value", "OPTIONAL"),
        ("values", "google.protobuf.ListValue", "OPTIONAL"),
        ("log", "facedown.v1.Bot", "REPEATED"),
    ]
    listed = " ".join(
        f'field {{name: "{name}" number: {number} type_name: ".{kind}" label: LABEL_{label}}}'
        for number, (name, kind, label) in enumerate(fields, 1)
    )
    file = text_format.Parse(f'message_type {{name: "Loose" {listed}}}', FileDescriptorProto())
    file.name, file.syntax = "loose.proto", "proto3"
    file.dependency.extend([struct_pb2.DESCRIPTOR.name, GetMoveRequest.DESCRIPTOR.file.name])
    added = descriptor_pool.Default().AddSerializedFile(file.SerializeToString())
    return message_factory.GetMessageClass(added.message_types_by_name["Loose"])


@pytest.mark.parametrize(
    "data",
    [
        {"options": {}, "values": [], "value": {}},
        {"options": {"fields": {"a": None}, "Ｂ": [1, 2.5, True, "７", [], {}]}, "value": False},
        {"values": [None, {"values": [1]}], "value": "text"},
    ],
)
def test_free_form_fields_agree_with_protobufs_own_json(loose, data):
    assert read_message(data, loose) == ParseDict(data, loose())


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"options": [1]}, "options: must be an object"),
        ({"values": {}}, "values: must be a list"),
        ({"options": {"a": [1, float("inf")]}}, r"options.a\[1\]: must be a number, not inf"),
        ({"options": {"a": {"b": 2**53 + 1}}}, "options.a.b: is out of range"),
        ({"options": {"a": {1}}}, "options.a: must be JSON data"),
        ({"options": {1: 1}}, "options: must be text, not 1"),
        ({"value": "x" * 1025}, "value: is longer than 1024"),
        ({"value": nested(5000)}, r"value(\[0\]){8}: is nested more than 8 deep"),
        ({"value": nested(7, width=1000)}, r"value\[0\].*: is past the limit of 4096 values"),
        ({"log": [{}] * 20_001}, "log: has more than 20000 entries"),
        ({"log": [{}, {"seed": "x"}]}, r"log\[1\].seed: must be a number"),
    ],
)
def test_free_form_data_has_limits(loose, data, message):
    with pytest.raises(facedown.InvalidArgumentError, match=f"^{message}"):
        read_message(data, loose)


def test_a_long_log_reads_under_a_higher_limit(loose):
    text = json.dumps({"log": [{"seed": seed} for seed in range(20_000)]})
    assert [entry.seed for entry in read_message(text, loose, len(text)).log] == [*range(20_000)]
    with pytest.raises(facedown.InvalidArgumentError, match="larger than the limit of 65536"):
        read_message(text, loose)
