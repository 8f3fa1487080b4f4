// Starts the page, and moves between the lobby and a match.

import { call, persist, report } from "./api.js";
import { openDialog, showHelp } from "./dialogs.js";
import { button, byId, fill, h, refill } from "./dom.js";
import { segments } from "./fields.js";
import { GAMES, loadGames } from "./games.js";
import { language, LANGUAGES, setLanguage, t } from "./i18n.js";
import { listenToKeys } from "./keyboard.js";
import { Lobby } from "./lobby.js";
import { MatchScreen } from "./match.js";
import { dismiss, notify } from "./notices.js";
import { setSpeed, speed, SPEEDS } from "./pace.js";
import { kept } from "./store.js";
import { forgetTable, savedKeys } from "./table.js";

let offers = [];
let screen = null;

function show(next) {
  screen?.close();
  screen = next;
  dismiss("error");
  fill(byId("screen"), screen.element);
  scrollTo(0, 0);
  draw();
}

function openLobby(gameId) {
  history.replaceState(null, "", location.pathname);
  kept.set("playing", undefined);
  show(new Lobby(offers, gameId, openMatch));
}

function openMatch(game, resumed) {
  const keys = savedKeys(game.id);
  if (!keys) return openLobby(game.id);
  history.replaceState(null, "", `?game=${game.id}`);
  kept.set("playing", game.id);
  const exits = {
    again: () => openLobby(game.id),
    reopen: () => openMatch(game, true),
    expired() {
      forgetTable(game.id, keys);
      openLobby(game.id);
      notify("error", t.trouble.expired);
    },
  };
  show(new MatchScreen(game, keys, resumed, exits));
}

function draw() {
  const playing = screen instanceof MatchScreen && t[screen.game.id].title;
  const [other, otherName] = Object.entries(LANGUAGES).find(([code]) => code !== language());
  const switchLanguage = () => {
    setLanguage(other);
    draw();
  };
  const item = (label, act, key, more) =>
    button(label, act, { class: "button quiet", "data-key": key, ...more });
  document.documentElement.lang = language();
  document.title = playing ? `${playing} · Facedown` : "Facedown";
  refill(
    byId("masthead"),
    h("h1", {}, h("img", { src: "icon.svg", alt: "" }), h("span", {}, playing || "Facedown")),
    h(
      "nav",
      {},
      playing && item(t.newMatch, () => openLobby(screen.game.id), "new"),
      screen && item(t.howToPlay, () => showHelp(screen.game), "help"),
      item(t.speed, showSpeeds, "speed"),
      item(otherName, switchLanguage, "language", { lang: other }),
    ),
  );
  screen?.draw();
}

function showSpeeds() {
  const options = Object.keys(SPEEDS).map((name) => [name, t.speeds[name]]);
  openDialog(t.speed, segments(t.speedOfBots, { speed: speed() }, "speed", options, setSpeed));
}

async function start() {
  draw();
  try {
    const { games } = await persist(() => call("BotService/ListGames", {}));
    offers = await loadGames(games);
  } catch (error) {
    report(error);
    return fill(
      byId("screen"),
      h("div", { class: "dock" }, button(t.retry, start, { class: "button primary" })),
    );
  }
  const gameId = new URLSearchParams(location.search).get("game") ?? kept.get("playing");
  if (GAMES.has(gameId)) openMatch(GAMES.get(gameId), true);
  else openLobby();
}

listenToKeys(() => screen?.askHint?.());
start();
