"""How to play basketball, and its Japanese for the terminal."""

HOW_TO_PLAY = """\
Open with a card, and then take turns to attack a free card of the pile, which
becomes your next attack card. The higher number wins, but 1 beats 6.
A 1 or 2 scores three if it wins or ties. A 3 to 6 scores two if it wins, and
earns two free throws if it ties.
If the card is face down, the defender may guess its colour to block the shot:
one colour is free, two cost a token, and a perfect block costs two tokens.
A wrong guess is a foul, which gives free throws.
When you are behind, you may first swap your attack card with one in your hand.
The higher score after the last attack wins."""

JAPANESE = {
    "Basketball": "バスケットボール",
    HOW_TO_PLAY: """\
手札を1枚出して始め、山札の上に何も乗っていないカードを交互に攻撃します。
攻撃したカードが次の攻撃カードです。数字が大きいほど強く、1は6に勝ちます。
1と2は勝ちか引き分けで3点。3〜6は勝ちで2点、引き分けでフリースロー2本です。
伏せ札への攻撃は、守備側が色を当てればブロックできます。1色ならトークン不要、
2色なら1個、パーフェクトブロックは2個です。外れるとファウルでフリースローです。
負けているときは、攻撃の前に攻撃カードと手札を入れ替えられます。
最後の攻撃の後、得点の多いほうが勝ちです。""",
    "Basketball. Score {score}, block tokens {tokens}, {attacks} attacks left": (
        "バスケットボール。得点 {score}、ブロックトークン {tokens}、残り攻撃 {attacks}回"
    ),
    "Tip-off: both seats choose an attack card": "ティップオフ：両者が攻撃カードを選びます",
    "Seat {seat} attacks{aim} with {card}; seat {other} has {answer}": (
        "席{seat}が {card} で{aim}攻撃。席{other}の攻撃カードは {answer}"
    ),
    " at slot {slot}": "{slot}番を",
    "Shoot-out: {score}": "フリースロー対決：{score}",
    "Seat {seat} is known to hold: {cards}": "席{seat}の分かっている手札：{cards}",
}
