"""How to play Hearts, and its Japanese for the terminal."""

from facedown.base.phrases import phrase
from facedown.v1.hearts_pb2 import MOON_CHOOSE, MOON_SUBTRACT, HeartsRules

HOW_TO_PLAY = """\
Take as few points as you can: each heart costs 1, and SQ costs 13.
Whoever takes all 26 scores 0, and gives 26 to each of the others.
If you play with the jack of diamonds, taking DJ scores -10.
First pass three cards: left, right, across and not at all, round by round.
C2 is led first. Follow suit if you can. The highest card of that suit wins.
Unless you hold nothing else, put no heart or SQ on the first trick, and lead
no heart until a heart or SQ has been played.
The match ends when somebody reaches the target, and the lowest score wins."""

_TABLES = {
    3: "Three play, with 17 cards each and no D2. No round passes across.",
    5: "Five play, with 10 cards each and no C2 or D2. C3 leads. No round passes across.",
}
_MOONS = {
    MOON_SUBTRACT: "Whoever takes all 26 scores -26, and the others 0.",
    MOON_CHOOSE: "Whoever takes all 26 picks: moon:add gives the others 26, moon:subtract is -26.",
}


def house_rules(rules: HeartsRules) -> list[str]:
    return [phrase(rule) for rule in (_TABLES.get(rules.players), _MOONS.get(rules.moon)) if rule]


JAPANESE = {
    "Hearts": "ハーツ",
    HOW_TO_PLAY: """\
失点をできるだけ少なくします。ハート（H）は1枚1点、SQ は13点です。
26点すべてを取ると自分は0点、ほかの全員が26点になります。
ダイヤのジャックを使うルールでは、DJ を取ると-10点です。
最初に3枚を渡します。渡す先は、左、右、向かい、交換なしの順です。
C2 でリードして始めます。同じスートがあれば出し、その最強のカードが勝ちます。
ほかに出せるカードがある限り、最初のトリックにハートと SQ は出せず、
そのどちらかが出るまでハートはリードできません。
誰かが目標点に達したら終わりで、点の最も少ない人が勝ちです。""",
    _TABLES[3]: "3人で遊びます。D2 を抜き、手札は17枚です。向かいとの交換はありません。",
    _TABLES[5]: (
        "5人で遊びます。C2 と D2 を抜き、手札は10枚で、C3 でリードして始めます。"
        "向かいとの交換はありません。"
    ),
    _MOONS[MOON_SUBTRACT]: "26点すべてを取ると自分は-26点、ほかの全員は0点です。",
    _MOONS[MOON_CHOOSE]: (
        "26点すべてを取った人が選びます。moon:add はほかの全員が26点、"
        "moon:subtract は自分が-26点です。"
    ),
    "Seat {seat} shot the moon, and adds 26 to the others or subtracts 26": (
        "席{seat}がシュート・ザ・ムーンを達成。ほかの全員に26点を足すか、自分から26点を引きます"
    ),
    "Hearts, round {round}. Match score {score}; the lowest wins when one reaches {target}": (
        "ハーツ、第{round}ラウンド。得点 {score}。誰かが{target}点に達したら、最少の人の勝ち"
    ),
    "Passed {direction} to seat {seat}: {cards}": "{direction}の席{seat}に渡したカード：{cards}",
    "left": "左",
    "right": "右",
    "across": "向かい",
    "nothing yet": "まだなし",
    ". Received: {cards}": "。受け取ったカード：{cards}",
    "Points this round: {points}. ": "このラウンドの失点：{points}。",
    "Hearts are broken": "ハートはブレイク済み",
    "Hearts are not broken": "ハートはブレイク前",
    ": seat {seat} shot the moon": "。席{seat}がシュート・ザ・ムーンを達成",
}
