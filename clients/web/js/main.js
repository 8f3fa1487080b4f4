// Starts the page, and moves between the lobby, an invitation and a match.

import { call, persist, report } from "./api.js";
import { openDialog, showHelp } from "./dialogs.js";
import { button, byId, fill, h, refill } from "./dom.js";
import { segments } from "./fields.js";
import { GAMES, loadGames } from "./games.js";
import { about, language, LANGUAGES, setLanguage, t } from "./i18n.js";
import { watchInput } from "./intent.js";
import { JoinScreen } from "./joining.js";
import { listenToKeys } from "./keyboard.js";
import { savedKeys } from "./keys.js";
import { readLink } from "./links.js";
import { Lobby } from "./lobby.js";
import { startEngine } from "./local.js";
import { MatchScreen } from "./match.js";
import { dismiss, drawNotices, notify } from "./notices.js";
import { setSpeed, speed, SPEEDS } from "./pace.js";
import { ENGINE, kept } from "./store.js";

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

/** `record` is how the browser's history learns of the screen: pushState or replaceState. */
function openLobby(gameId, record = "pushState") {
  history[record]({ playing: null }, "", location.pathname);
  kept.set("playing", undefined);
  show(new Lobby(offers, gameId, openMatch));
}

function openMatch(game, resumed, record = "pushState") {
  const keys = savedKeys(game.id);
  if (!keys) return openLobby(game.id, "replaceState");
  history[record]({ playing: game.id }, "", `?${new URLSearchParams({ game: game.id })}`);
  kept.set("playing", game.id);
  const exits = {
    again: () => openLobby(game.id),
    reopen: () => openMatch(game, true, "replaceState"),
    missing() {
      openLobby(game.id, "replaceState");
      notify("error", () => t.trouble.missing);
    },
  };
  show(new MatchScreen(game, keys, resumed, exits));
}

function openInvitation(invited) {
  const exits = {
    match: (game) => openMatch(game, true, "replaceState"),
    lobby: () => openLobby(undefined, "replaceState"),
  };
  show(new JoinScreen(invited, exits, draw));
}

/** Shows the screen of the history's present entry. A link to this same page comes here too. */
function revisit() {
  readLink();
  const game = GAMES.get(history.state?.playing);
  document.querySelector("dialog")?.close();
  if (history.state?.invited) openInvitation(history.state.invited);
  else if (game) openMatch(game, true, "replaceState");
  else openLobby(screen?.game?.id, "replaceState");
}

/** A first visit that leads straight to a match still has the lobby behind it. */
function arrive() {
  const gameId = new URLSearchParams(location.search).get("game") ?? kept.get("playing");
  openLobby(gameId, "replaceState");
  if (GAMES.has(gameId)) openMatch(GAMES.get(gameId), true);
}

function draw() {
  const playing = screen instanceof MatchScreen && about(screen.game).title;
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
      screen?.game && item(t.howToPlay, () => showHelp(screen.game), "help"),
      item(t.speed, showSpeeds, "speed"),
      item(otherName, switchLanguage, "language", { lang: other }),
    ),
  );
  drawNotices();
  screen?.draw();
}

function showSpeeds() {
  const options = Object.keys(SPEEDS).map((name) => [name, t.speeds[name]]);
  openDialog(t.speed, segments(t.speedOfBots, { speed: speed() }, "speed", options, setSpeed));
}

async function start() {
  draw();
  try {
    if (ENGINE) await startEngine();
    const { games } = await persist(() => call("BotService/ListGames", {}));
    offers = await loadGames(games);
    if (!offers.length) throw new Error("no game's page could be loaded");
  } catch (error) {
    if (ENGINE) notify("error", () => t.local.failed, error.message);
    else report(error);
    return fill(
      byId("screen"),
      h(
        "div",
        { class: "dock" },
        button(t.retry, () => location.reload(), { class: "button primary" }),
      ),
    );
  }
  addEventListener("popstate", revisit);
  if (history.state) revisit();
  else arrive();
}

readLink();
watchInput();
listenToKeys(() => screen?.askHint?.());
start();
