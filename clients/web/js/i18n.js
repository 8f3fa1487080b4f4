import { me, players } from "./seats.js";
import { kept } from "./store.js";
import en from "./texts/en.js";
import ja from "./texts/ja.js";

export const LANGUAGES = { en: "English", ja: "日本語" };
export const TEXTS = { en, ja };

export function language() {
  const wishes = [kept.get("language"), ...navigator.languages.map((tag) => tag.split("-")[0])];
  return wishes.find((wish) => Object.hasOwn(TEXTS, wish)) ?? "en";
}

/** The texts in the page's language. A text with blanks in it is a function. */
export let t = TEXTS[language()];

export function setLanguage(code) {
  kept.set("language", code);
  t = TEXTS[code];
}

export const listed = (words) => new Intl.ListFormat(language()).format(words);

export const percent = (share) => `${Math.round(share * 100)}%`;

/** Every digit of a score, but for the dust that adding fractions leaves. */
export const exactly = (score) => String(Number(score.toFixed(9)));

export const signed = (number) => (exactly(number) > 0 ? "+" : "") + exactly(number);

/** What the others call a seat. A mark that turns the text round would garble whole sentences. */
function givenName(seat) {
  const { name = "", bot } = players[seat] ?? {};
  return name.replace(/\p{Bidi_Control}/gu, "").trim() || (bot ? t.bots[seat] : t.player(seat + 1));
}

/** What the page calls a seat. Those of one name are told apart by number. */
export function seatName(seat) {
  if (seat === me) return t.you;
  const name = givenName(seat);
  const isShared = players.some((_, other) => other !== seat && seatNameIs(other, name));
  return isShared ? `${name} (${seat + 1})` : name;
}

const seatNameIs = (seat, name) => name === (seat === me ? t.you : givenName(seat));

/** A game's `title`, `blurb`, `help` and `credit`. It may explain `refusals` and `troubles`. */
export const about = (game) => game.about?.() ?? t[game.folder];

export const valueName = (game, view) => game.valueName?.(view) ?? t.winningChance;
