"""How to play Hearts, and its Japanese for the terminal."""

from facedown.base.phrases import phrase
from facedown.games.hearts.options import Setup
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

_THREE = "Three play, with 17 cards each and no D2."
_FIVE = "Five play, with 10 cards each and no C2 or D2. C3 leads."
_NOT_ACROSS = "No round passes across."
_NO_PASS = "No cards are passed."
_JACK = "Taking DJ scores -10."
_ONLY_HEARTS = "SQ does not break hearts: lead no heart until a heart has been played."
_EARLY_POINTS = "If you have no clubs, a heart or SQ may go on the first trick."
_SUBTRACT = "Whoever takes all 26 scores -26, and the others 0."
_CHOOSE = "Whoever takes all 26 picks: moon:add gives the others 26, moon:subtract is -26."


def house_rules(rules: HeartsRules) -> list[str]:
    options = Setup.of(rules).options
    in_force = {
        _THREE: options.players == 3,
        _FIVE: options.players == 5,
        _NOT_ACROSS: options.passing and options.players != 4,
        _NO_PASS: not options.passing,
        _JACK: options.jack_of_diamonds,
        _ONLY_HEARTS: not options.queen_breaks_hearts,
        _EARLY_POINTS: options.points_on_first_trick,
        _SUBTRACT: options.moon == MOON_SUBTRACT,
        _CHOOSE: options.moon == MOON_CHOOSE,
    }
    return [phrase(rule) for rule, applies in in_force.items() if applies]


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
    _THREE: "3人で遊びます。D2 を抜き、手札は17枚です。",
    _FIVE: "5人で遊びます。C2 と D2 を抜き、手札は10枚で、C3 でリードして始めます。",
    _NOT_ACROSS: "向かいとの交換はありません。",
    _NO_PASS: "カードの交換はありません。",
    _JACK: "DJ を取ると-10点です。",
    _ONLY_HEARTS: "SQ ではブレイクしません。ハートが出るまでハートはリードできません。",
    _EARLY_POINTS: "クラブがなければ、最初のトリックにもハートと SQ を出せます。",
    _SUBTRACT: "26点すべてを取ると自分は-26点、ほかの全員は0点です。",
    _CHOOSE: (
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
