// A seat's log. A finished round is one entry in it, except in the view in which it ends.

export const logOf = (view) => view?.observation.own.log ?? [];

/** The `outside` entries that are in no round, and those `inside` the round still going on. */
function advance({ outside, inside }, entry) {
  const inRound = "began" in entry || (inside > 0 && !entry.finished);
  return inRound ? { outside, inside: inside + 1 } : { outside: outside + 1, inside: 0 };
}

const START = { outside: 0, inside: 0 };

/** The entries that have come since an earlier view. */
export function news(view, viewBefore) {
  const then = logOf(viewBefore).reduce(advance, START);
  let now = START;
  return logOf(view).filter((entry) => {
    now = advance(now, entry);
    return (now.outside - then.outside || now.inside - then.inside) > 0;
  });
}

/** The log, cut before each answer: the deal, and then each move with all that came of it. */
export function steps(log) {
  const cut = [[]];
  for (const entry of log) {
    if ("answered" in entry) cut.push([]);
    cut.at(-1).push(entry);
  }
  return cut;
}

/** What is left of a pile's `items` when `moved` has taken its cards. Of equal ones, the top goes. */
export function remaining(items, { cards = [], copiesAbove = 0 }, cardOf = (item) => item) {
  return cards.reduce((rest, card) => {
    const places = rest.flatMap((item, place) => (cardOf(item) === card ? [place] : []));
    const taken = places.at(-1 - copiesAbove) ?? places[0];
    return rest.filter((_, place) => place !== taken);
  }, items);
}

/** For each card of a pile in sight, from the bottom: the pile that it came from, if that is known. */
export function origins(name, log) {
  const from = (pile, cards = []) => cards.map((card) => ({ card, pile }));
  let lying = [];
  for (const { pile, moved, shuffled } of log) {
    if (pile?.name === name) lying = from(undefined, pile.cards);
    if (shuffled?.pile === name) lying = from(undefined, shuffled.cards);
    if (moved?.pile === name) lying = remaining(lying, moved, ({ card }) => card);
    if (moved?.to === name) lying.push(...from(moved.pile, moved.cards));
  }
  return lying.map(({ pile }) => pile);
}
