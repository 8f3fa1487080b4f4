"""Small changes to JSON data. Most stay near enough to a real position to get past the reader."""

import copy

from tests.reference import basketball, hasp, tricks

NUMBERS = [-1, 0, 1, 2, 3, 4, 5, 7, 12, 17, 29, 30, 40, 60, 64, 100, 255, 256, 10**6, 2**31 - 1]
ODDITIES = [
    *(None, True, False, "", " ", "\x00", "\x1b[2J", "\ud800", "ｂ５", "x" * 2000, "1e999", "١"),
    *(-(2**31), 2**31, 2**64, 10**400, 0.5, 0.0, 1e-320, float("nan"), float("inf")),
    *([], [[]], [None], [0] * 70, {}, {"": {}}, {"hasp": {}}),
]
KEYS = [
    *("rules", "seat", "dealer", "scores", "turnedUp", "attacker", "target", "substituted"),
    *("players", "tricks", "targetScore", "tie", "layout", "shootOut", "blockTokens", "V10", "x"),
    *("round", "rounds", "bags", "leader", "passed", "received", "passing", "jackOfDiamonds"),
    *("floorScore", "nilTricksHelp", "schedule", "hook", "noTrumps", "scoring"),
]
KIN = [
    hasp.deck(4),
    tricks.DECK,
    [*basketball.DECK, "?", "-"],
    [f"play:{card}" for card in hasp.deck(4)],
    [f"play:{card}" for card in tricks.DECK],
    [f"pass:{card}" for card in tricks.DECK],
    [f"trump:{word}" for word in [*hasp.SUITS, "none"]],
    [f"predict:{word}" for word in hasp.RAISES],
    [f"bid:{bid}" for bid in range(19)],
    [f"attack:{slot}" for slot in range(31)],
    [f"{verb}:{card}" for verb in ("open", "sub") for card in basketball.DECK],
    [f"block:{word}" for word in basketball.BLOCK_COSTS],
]


def mutant(data, rng):
    """A copy with one to three changes."""
    data = copy.deepcopy(data)
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        holder = rng.choice(list(_holders(data)))
        (_change_list if isinstance(holder, list) else _change_object)(holder, rng)
    return data


def _holders(data):
    if isinstance(data, dict | list):
        yield data
        # A record's many moves would crowd out its other parts, and so would 28 card values.
        for item in list(data.values())[:12] if isinstance(data, dict) else data[-2:]:
            yield from _holders(item)


def _other(value, rng):
    kin = [words for words in KIN if isinstance(value, str) and value in words]
    if rng.random() < 0.15:
        return copy.deepcopy(rng.choice(ODDITIES))
    if kin:
        return rng.choice(rng.choice(kin))
    if type(value) is int and rng.random() < 0.6:
        return value + rng.choice([-2, -1, 1, 2])
    if isinstance(value, float):
        return rng.choice([0.01, 0.99, 1, rng.random()])
    return not value if isinstance(value, bool) else rng.choice(NUMBERS)


def _change_list(items, rng):
    if not items:
        items.append(rng.choice(rng.choice([NUMBERS, *KIN])))
        return
    first, second = rng.randrange(len(items)), rng.randrange(len(items))
    match rng.randrange(8):
        case 0:
            del items[first]
        case 1:
            del items[first:]
        case 2:
            items.append(_other(items[first], rng))
        case 3:
            items.insert(second, copy.deepcopy(items[first]))
        case 4:
            items[first], items[second] = items[second], items[first]
        case _:
            items[first] = _other(items[first], rng)


def _change_object(fields, rng):
    key = rng.choice(list(fields) if fields and rng.random() < 0.8 else KEYS)
    if rng.random() < 0.2:
        fields.pop(key, None)
    else:
        fields[key] = _other(fields.get(key, rng.choice([0, 1, True, "Y3"])), rng)
