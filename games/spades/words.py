"""How to play Spades, and its Japanese for the terminal."""

from facedown.base.phrases import phrase
from facedown.games.spades.options import USUAL, Setup
from facedown.v1.spades_pb2 import TRUMPS_JOKERS_DEUCE, SpadesRules

HOW_TO_PLAY = """\
You and the seat opposite are partners. Each bids tricks, and the sum is your
contract. Making it scores 10 for each trick bid, and missing it costs as much.
Each trick over it is a bag, worth 1, and every tenth bag costs 100.
A bid of 0 is nil: it scores 100 if you take no trick, and else costs 100.
Follow suit if you can. Spades are trumps. Unless you hold nothing else, lead
no spade until one has been played.
The higher score wins once a side reaches the target or falls to the floor."""

_NO_HELP = "A failed nil's tricks are only bags, and do not help the contract."
_FREE_LEADS = "Spades may be led at any time."
_ALONE = "There are no partners. Your own bid is your contract."
_THREE = "Three play, with 17 cards each and no C2."
_JOKERS = "The jokers are the highest spades, XB and then XL. There is no C2 or H2."
_DEUCE = "S2 ranks next, above SA."
_NIL = "A nil wins or loses {rules.nil_value}."
_BLIND = "If you trail by 100, you may bid nil before you see your cards. It counts double."
_PASS = "A nil passes {rules.nil_pass} of its cards to its partner, and gets as many back."
_MINIMUM = "A side's second bidder must bring its contract up to {rules.minimum_contract}."
_TEN = "A contract of 10 or more that is made scores 200."
_BAGS = "You lose {rules.bag_penalty} each time that your bags reach {rules.bag_limit}."
_FREE_BAGS = "Bags never cost."


def house_rules(rules: SpadesRules) -> list[str]:
    setup = Setup.of(rules)
    options = setup.options
    bags = options.bag_limit, options.bag_penalty
    in_force = {
        _NO_HELP: not options.nil_tricks_help,
        _FREE_LEADS: not options.spades_must_break,
        _THREE: options.players == 3,
        _ALONE: not options.partners,
        _JOKERS: setup.has_jokers,
        _DEUCE: options.trumps == TRUMPS_JOKERS_DEUCE,
        _NIL: options.nil_value != USUAL.nil_value,
        _BLIND: options.blind_nil,
        _PASS: options.nil_pass,
        _MINIMUM: options.minimum_contract,
        _TEN: options.ten_for_two_hundred,
        _BAGS if all(bags) else _FREE_BAGS: bags != (USUAL.bag_limit, USUAL.bag_penalty),
    }
    return [phrase(rule, rules=options) for rule, applies in in_force.items() if applies]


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
    _NO_HELP: "失敗したニルのトリックは契約に数えず、バッグになります。",
    _FREE_LEADS: "スペードはいつでもリードできます。",
    _ALONE: "個人戦です。自分のビッドがそのまま契約になります。",
    _THREE: "3人で遊びます。C2 を抜き、手札は17枚です。",
    _JOKERS: "ジョーカーの XB、XL の順に最強のスペードです。C2 と H2 は抜きます。",
    _DEUCE: "その次は S2 で、SA より強いカードです。",
    _NIL: "ニルは成功で+{rules.nil_value}点、失敗で-{rules.nil_value}点です。",
    _BLIND: "100点以上負けていれば、手札を見る前にニルを宣言できます。点は2倍です。",
    _PASS: "ビッドの後、ニルの人は味方に{rules.nil_pass}枚を渡し、同じ枚数を返してもらいます。",
    _MINIMUM: "チームで後にビッドする人は、契約を{rules.minimum_contract}以上にします。",
    _TEN: "10以上の契約を達成すると200点です。",
    _BAGS: "バッグが{rules.bag_limit}個たまるごとに{rules.bag_penalty}点を失います。",
    _FREE_BAGS: "バッグによる減点はありません。",
    "Spades, round {round}, dealt by seat {dealer}. "
    "Match score {score}, playing to {target}. Bags {bags}": (
        "スペード、第{round}ラウンド、親は席{dealer}。得点 {score}、目標 {target}。バッグ {bags}"
    ),
    "nil": "ニル",
    "blind nil": "ブラインドニル",
    "Seat {seat} has not seen its cards": "席{seat}はまだ手札を見ていません",
    "Passed to seat {seat}: {cards}": "席{seat}に渡したカード：{cards}",
    "Received from seat {seat}: {cards}": "席{seat}から受け取ったカード：{cards}",
    "Seat {seat} passes to seat {to}": "席{seat}が席{to}にカードを渡します",
    "Spades are not broken": "スペードはブレイク前",
}
