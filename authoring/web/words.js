// An author's texts know the seats by number. The page knows them by name.

import { language, seatName, t } from "../../js/i18n.js";

const SEAT = /(?:\b(seat) |席)(\d+)\b(?!\.\d)/gi;
const YOUR = /\b(seat) 0['’]s\b/gi;
const YOU_DO = /(?<=^|[.,:;!] |\b(?:but|so|if|when|as) )(seat 0 )([a-z]+s)\b(?!:)/gi;
const IRREGULAR = { is: "are", was: "were", has: "have" };
const NO_VERBS = ["as", "his", "its", "plus", "minus", "versus", "vs", "always", "thus"];

/** "Seat 0 takes" is to become "You take". */
function secondPerson(verb) {
  if (NO_VERBS.includes(verb)) return verb;
  const stem = verb.replace(/(?<=..)ies$/, "y").replace(/(?<=ss|sh|ch|x|o)es$|(?<!s)s$/, "");
  return IRREGULAR[verb] ?? stem;
}

export function withNames(text) {
  const english = language() === "en";
  const like = (word, name) => (english && word === "seat" ? name.toLowerCase() : name);
  const own = english
    ? text
        .replace(YOUR, (_, word) => like(word, "Your"))
        .replace(YOU_DO, (_, who, verb) => who + secondPerson(verb))
    : text;
  return own.replace(SEAT, (whole, word, seat) => {
    if (seat >= t.seats.length) return whole;
    return Number(seat) ? seatName(Number(seat)) : like(word, seatName(0));
  });
}
