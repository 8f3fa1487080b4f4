// The games that the page can draw. None knows the rules: what is legal, who took a trick and
// what it scored all come from the server.
//
// A game's folder has style.css, its texts in en.js and ja.js, and game.js, with an `id` and:
//   showcase()                   cards for its tile
//   defaults(rules)              the lobby's settings, from the server's default rules
//   fields(setup, redraw)        the form for them
//   rules(setup)                 the Rules message for them
//   board(scene), choices(scene) the table, and the moves that are not pieces on it
//   prompt(view)                 what the person is asked to do
//   narrate(event, viewBefore)   sentences: the move first, then what came of it
//   lingers(event)               whether its outcome stays on the table for a moment
//   moveName, chip, compareCards, formatValue   for hints and reviews

import { h } from "./dom.js";
import { TEXTS } from "./i18n.js";

export const GAMES = new Map();

/** Loads the games that the server offers, and gives the offers of those that have a page. */
export async function loadGames(offers) {
  const loads = await Promise.allSettled(offers.map(({ id }) => load(id)));
  return offers.filter((_, index) => loads[index].status === "fulfilled");
}

async function load(id) {
  const part = async (name) => (await import(`../games/${id}/${name}.js`)).default;
  const game = await part("game");
  const sheet = h("link", { rel: "stylesheet", href: `games/${id}/style.css` });
  await Promise.all([
    new Promise((done) => (document.head.appendChild(sheet).onload = sheet.onerror = done)),
    ...Object.entries(TEXTS).map(async ([code, texts]) => (texts[id] = await part(code))),
  ]);
  GAMES.set(id, game);
}
