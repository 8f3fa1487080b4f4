"""How to play Hasp, and its Japanese for the terminal."""

HOW_TO_PLAY = """\
The side that takes more card points in seven tricks scores the pot.
V cards are always trumps, and one suit with the suit that is named or turned up.
Follow suit. If you cannot, you must play a trump if you have one.
Before your first card, pass or raise the pot: minor shows V7 and V8 (+1), great
shows V9 (+1), and all or none promises your side's tricks (+2). After a promise
the round is won by keeping it, and card points do not count.
The first side to reach the target wins."""

JAPANESE = {
    "Hasp": "ハスプ",
    HOW_TO_PLAY: """\
7トリックでカードの点数を多く取った側が、ポットの点を得ます。
V はいつでも切り札で、指定（またはめくり札）のスートと合わせて1つのスートです。
同じスートを出します。なければ、切り札がある限り切り札を出します。
最初のカードの前に、パスするか予想でポットを上げます。minor は V7 と V8 を、
great は V9 を見せて+1、all は全勝、none は全敗を約束して+2です。
約束があればそれを守れるかで勝負が決まり、カードの点数は関係ありません。
先に目標点に届いた側の勝ちです。""",
    "Hasp, dealt by seat {dealer}. Match score {score}, playing to {target}": (
        "ハスプ、親は席{dealer}。得点 {score}、目標 {target}"
    ),
    "Trumps: {trumps}. Pot: {pot}. Card points: {points}": (
        "切り札：{trumps}。ポット：{pot}。カードの点数：{points}"
    ),
    "not named yet": "未定",
    "{suit} and V": "{suit} と V",
    "Predictions: {calls}": "予想：{calls}",
    "The round is over ({why}) and scores {gains}": "ラウンド終了（{why}）。得点は {gains}",
    "points": "点数勝負",
    "tie": "同点",
    "call made": "予想は成功",
    "call broken": "予想は失敗",
}
