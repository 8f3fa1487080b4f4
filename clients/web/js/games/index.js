// The games that the page can draw. None knows the rules: what is legal, who took a trick and
// what it scored all come from the server.
//
// A game has an `id`, texts under that id, and:
//   showcase()                   cards for its tile
//   defaults(rules)              the lobby's settings, from the server's default rules
//   fields(setup, redraw)        the form for them
//   rules(setup)                 the Rules message for them
//   board(scene), choices(scene) the table, and the moves that are not pieces on it
//   prompt(view)                 what the person is asked to do
//   narrate(event, viewBefore)   sentences: the move first, then what came of it
//   lingers(event)               whether its outcome stays on the table for a moment
//   moveName, chip, compareCards, formatValue   for hints and reviews

import basketball from "./basketball.js";
import hasp from "./hasp.js";
import ohHell from "./oh_hell.js";

export const GAMES = new Map([hasp, basketball, ohHell].map((game) => [game.id, game]));
