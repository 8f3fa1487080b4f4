"""The Japanese of terminal play, and of the lines that several games share."""

JAPANESE = {
    "{title} against {level}. You are seat {seat}{partners}.{aim}": (
        "{title}（相手の強さ：{level}）。あなたは席{seat}{partners}です。{aim}"
    ),
    ", and seat {seat} is your partner": "、味方は席{seat}",
    " The lowest score wins.": "点の最も少ない人が勝ちです。",
    "Type a move or its key in the menu, or hint, show, scores, help or quit.": (
        "手かメニューの番号を入力してください。"
        "hint でヒント、show で局面、scores で得点表、help で遊び方、quit で終了です。"
    ),
    "House rules:": "ハウスルール：",
    "Choose {most}> ": "{most}枚選ぶ> ",
    "{error}. ": "{error}。",
    "{text} is not on the menu": "{text} はメニューにありません",
    "{move} is not legal now": "{move} は今は選べません",
    "choose up to {most} different moves": "違うものを{most}つまで選んでください",
    "You left the match.": "対戦をやめました。",
    "The match has reached the limit of {moves} moves.": "上限の{moves}手に達しました。",
    "--seed {seed} deals these cards again.": "--seed {seed} で同じカードが配られます。",
    "The same command goes on with this match.": "同じコマンドでこの対戦を再開できます。",
    # Moves, and what they come to.
    "you": "あなた",
    "seat {seat}": "席{seat}",
    " and ": "と",
    "chooses in secret": "伏せて選びました",
    "You get: {cards}": "受け取り：{cards}",
    "Now seen: {cards}": "公開：{cards}",
    "The trick ({cards}) goes to {who}": "{who}がトリック（{cards}）を取りました",
    "{gain} for {who}": "{who} {gain}",
    "{gains}. Score {score}": "{gains}。得点 {score}",
    "No points": "得点なし",
    "Round {round}": "第{round}ラウンド",
    "Round": "ラウンド",
    "Total": "合計",
    "You win": "あなたの勝ちです",
    "You lose to {who}": "{who}の勝ちです",
    "You share the win with {who}": "{who}と同点で1位です",
    "{verdict}. Final score {score}": "{verdict}。最終得点 {score}",
    # Positions.
    "Seat {seat} holds: {cards}": "席{seat}の手札：{cards}",
    "nothing": "なし",
    "{what} (seat {seat})": "{what}（席{seat}）",
    "Trick {number}: {cards}": "第{number}トリック：{cards}",
    "Last trick: {cards}; seat {seat} won": "前のトリック：{cards}。席{seat}が獲得",
    "Seat {seat} bid {bid} and has taken {tricks}": "席{seat}：ビッド {bid}、獲得 {tricks}",
    "The round is over and scores {gains}": "ラウンド終了。得点は {gains}",
    # Authors' games.
    "Round {round} is over": "第{round}ラウンド終了",
    "Press Enter for the next round> ": "Enter で次のラウンドへ> ",
    "The match is over": "対戦終了です",
    "Score: {scores}": "得点：{scores}",
    "everyone": "全員",
    "nobody": "誰でもない相手",
    "a secret choice": "伏せて選びました",
    "1 card": "1枚",
    "{count} cards": "{count}枚",
    "{count}, among them {cards}": "{count}（{cards} を含む）",
    "{pile} is shuffled": "{pile} をシャッフル",
    "{cards} from {pile} to {to}": "{pile} から {to} へ {cards}",
    "{pile} shows {cards} to {who}": "{pile} の {cards} を{who}に公開",
    "A die of {sides} shows {result}": "{sides}面のサイコロで{result}が出ました",
    # Hints and the review.
    "expected score (lowest is best)": "期待得点（低いほど良い）",
    "~ marks a rough figure. Playouts: as few as {fewest}": (
        "~ は大まかな値です（試行は最少で{fewest}回）"
    ),
    "No move could be valued. Without a search: {move}": (
        "どの手も評価できませんでした。探索なしで選んだ手：{move}"
    ),
    "Review: too few playouts to judge any of your {choices} choices.": (
        "振り返り：試行が少なく、{choices}回の選択のどれも判定できませんでした。"
    ),
    "Review: clear mistakes in {mistakes} of your {choices} choices, "
    "and too few playouts to judge {unjudged}.": (
        "振り返り：{choices}回の選択のうち、はっきりしたミスは{mistakes}回でした。"
        "{unjudged}回は試行が少なく、判定できませんでした。"
    ),
    "winning chance": "勝率",
    "expected score": "期待得点",
    "Best first, with your {value}:": "良い順の手と、その{value}：",
    "The likeliest cards in each place:": "ありそうなカード：",
    "any of {cards} cards, each about {each}": "{cards}枚のどれも約{each}",
    "stock": "場外",
    "pile": "山札",
    "Reviewing your moves (Ctrl-C skips this)": "あなたの手を調べています（Ctrl-C で省略）",
    "Review: clear mistakes in {mistakes} of your {choices} choices.": (
        "振り返り：{choices}回の選択のうち、はっきりしたミスは{mistakes}回でした。"
    ),
    "The costliest, with your {value}:": "損の大きかった手と、その{value}：",
    "Your move {number}": "あなたの{number}手目",
    "Round {round}, your move {number}": "第{round}ラウンド、あなたの{number}手目",
    "  {where}: {move} ({value}); {best} was better ({best_value})": (
        "  {where}：{move}（{value}）より {best}（{best_value}）が有利でした"
    ),
}
