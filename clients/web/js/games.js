// The games that the page can draw. None knows the rules: what is legal, who took a trick and
// what it scored all come from the server.
//
// A game's folder has style.css, its texts in en.js and ja.js, and game.js, which exports this,
// or a function that makes it from the game's entry in ListGames:
//   showcase()                   cards for its tile
//   defaults(rules)              the lobby's settings, from the server's default rules
//   fields(setup, redraw)        the form for them
//   rules(setup)                 the Rules message for them
//   board(scene), choices(scene) the table, and the moves that are not pieces on it
//   prompt(view)                 what the person is asked to do
//   narrate(event, viewBefore)   sentences: the move first, then what came of it
//   lingers(event, viewBefore)   whether its outcome stays on the table for a moment
//   moveName, chip, compareCards, formatValue   for hints and reviews
// and if it needs them:
//   picks(view)                  the `count` of moves to choose together, their button's `label`,
//                                and `after(moves)`, the observation once some of them are made
//   stage(view)                  how far the round has come, such as "trick 3", for the review
//   ending(view)                 how the last round went, if the score sheet alone does not say
//   partner(setup)               the seat that plays on the side of seat 0, for the lobby
//   links(scene)                 buttons that look something up, such as the last trick
//   valueName(view), placeName(place, view)   what a value means, and where a belief puts a card
//   valuesAreScores(view)        whether values have no bounds
//   refusal(error, setup)        the lobby's `field` that the server refused, and the `words` for it
//   about()                      its title and how to play, in place of those in its texts

import { h } from "./dom.js";
import { TEXTS } from "./i18n.js";

export const GAMES = new Map();

const folders = new Map();

/** Loads the games that the server offers, and gives the offers of those that have a page. */
export async function loadGames(offers) {
  const loads = await Promise.allSettled(offers.map(loadGame));
  return offers.filter((_, index) => loads[index].status === "fulfilled");
}

async function loadGame(offer) {
  // The field that holds a game's rules is named as its folder is. Users' own games share one.
  const [field] = Object.keys(offer.defaultRules);
  const folder = field.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
  if (!folders.has(folder)) folders.set(folder, loadFolder(folder));
  const game = await folders.get(folder);
  GAMES.set(offer.id, { id: offer.id, folder, ...(game instanceof Function ? game(offer) : game) });
}

async function loadFolder(folder) {
  const part = async (name) => (await import(`../games/${folder}/${name}.js`)).default;
  const game = await part("game");
  const sheet = h("link", { rel: "stylesheet", href: `games/${folder}/style.css` });
  await Promise.all([
    new Promise((done) => (document.head.appendChild(sheet).onload = sheet.onerror = done)),
    ...Object.entries(TEXTS).map(async ([code, texts]) => (texts[folder] = await part(code))),
  ]);
  return game;
}
