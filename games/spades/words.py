"""How to play Spades, and its Japanese for the terminal."""

HOW_TO_PLAY = """\
You and the seat opposite are partners. Each bids tricks, and the sum is your
contract. Making it scores 10 for each trick bid, and missing it costs as much.
Each trick over it is a bag, worth 1, and every tenth bag costs 100.
A bid of 0 is nil: it scores 100 if you take no trick, and else costs 100.
Follow suit if you can. Spades are trumps. Unless you hold nothing else, lead
no spade until one has been played.
The higher score wins once a side reaches the target or falls to the floor."""

JAPANESE = {
    "Spades": "スペード",
    HOW_TO_PLAY: """\
向かいの人とチームを組みます。2人のビッドの合計がチームの契約です。
契約以上のトリックを取れば契約の10倍を得て、届かなければ10倍を失います。
契約を超えたトリックは「バッグ」で1点ですが、10個ごとに100点を失います。
0のビッドは「ニル」です。1トリックも取らなければ+100点、取れば-100点です。
同じスートがあれば出します。スペード（S）が切り札です。ほかのカードがある限り、
誰かが出すまでスペードはリードできません。
どちらかが目標点に届くか下限まで落ちたら終わりで、得点の多いチームの勝ちです。""",
    "Spades, round {round}, dealt by seat {dealer}. "
    "Match score {score}, playing to {target}. Bags {bags}": (
        "スペード、第{round}ラウンド、親は席{dealer}。得点 {score}、目標 {target}。バッグ {bags}"
    ),
    "nil": "ニル",
    "Spades are not broken": "スペードはブレイク前",
}
