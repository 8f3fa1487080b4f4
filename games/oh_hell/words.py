"""How to play Oh Hell, and its Japanese for the terminal."""

HOW_TO_PLAY = """\
Bid the tricks that you will take, and then take exactly so many.
The dealer bids last, and usually may not make the bids add up to the tricks.
Follow suit if you can. The suit of the card turned up is trumps.
Making your bid scores the bid plus 10. Missing it scores 1 for each trick,
or 0 under exact scoring, or -1 for each trick off under penalty scoring.
The highest total after the last round wins."""

JAPANESE = {
    "Oh Hell": "オーヘル",
    HOW_TO_PLAY: """\
取るトリック数をビッドし、ぴったりその数だけ取ります。
最後にビッドする親は、通常、合計をトリック数と同じにはできません。
同じスートがあれば出します。めくり札のスートが切り札です。
ビッドどおりならビッド+10点です。外れたら1トリックにつき1点ですが、
得点方式が exact なら0点、penalty なら外れた差だけ減点です。
最後のラウンドの後、合計の最も多い人が勝ちです。""",
    "Oh Hell, dealt by seat {dealer}. ": "オーヘル、親は席{dealer}。",
    "Turned up: {card}": "めくり札：{card}",
    "No trumps": "切り札なし",
    "Round {round} of {rounds}. Match score {score}": (
        "第{round}ラウンド（全{rounds}ラウンド）。得点 {score}"
    ),
}
