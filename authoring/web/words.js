// An author's texts know the seats by number. The page knows them by name.

import { language, seatName } from "../../js/i18n.js";
import { me, players } from "../../js/seats.js";

const SEAT = /(?:\b(seat) |席)(\d+)\b(?!\.\d)/gi;
const YOUR = /\b(seat) (\d+)['’]s\b/gi;
const YOU_DO = /(?<=^|[.,:;!] |\b(?:but|so|if|when|as) )(seat (\d+) )([a-z]+s)\b(?!:)/gi;
const IRREGULAR = { is: "are", was: "were", has: "have" };
const NO_VERBS = ["as", "his", "its", "plus", "minus", "versus", "vs", "always", "thus"];

/** "Seat 0 takes" is to become "You take". */
function secondPerson(verb) {
  if (NO_VERBS.includes(verb)) return verb;
  const stem = verb.replace(/(?<=..)ies$/, "y").replace(/(?<=ss|sh|ch|x|o)es$|(?<!s)s$/, "");
  return IRREGULAR[verb] ?? stem;
}

const isMine = (digits) => Number(digits) === me;

export function withNames(text) {
  const english = language() === "en";
  const like = (word, name) => (english && word === "seat" ? name.toLowerCase() : name);
  const own = english
    ? text
        .replace(YOUR, (whole, word, seat) => (isMine(seat) ? like(word, "Your") : whole))
        .replace(YOU_DO, (whole, who, seat, verb) =>
          isMine(seat) ? who + secondPerson(verb) : whole,
        )
    : text;
  return own.replace(SEAT, (whole, word, seat) => {
    if (seat >= players.length) return whole;
    return isMine(seat) ? like(word, seatName(me)) : seatName(Number(seat));
  });
}
