// Runs before the page's own scripts. What a test sets is in the tab's storage, to outlast a reload.

if (origin !== "null") {
  localStorage["facedown.v1.speed"] ??= '"instant"';
  Object.defineProperty(navigator, "languages", { get: () => [sessionStorage.language ?? "en"] });

  // Painting without a GPU is much of a test's cost. Layout and hit testing go on without it.
  if (!sessionStorage.painted) {
    const unpainted = new CSSStyleSheet();
    unpainted.replaceSync("body { opacity: 0; background: none !important }");
    document.adoptedStyleSheets = [unpainted];
  }

  const wait = setTimeout;
  window.setTimeout = (act, ms) => wait(act, ms * (sessionStorage.timeScale ?? 1));

  // The luck is fixed and the bots are quick, but the server is the real one.
  const changes = {
    CreateTable: ({ players }) => ({
      players: players.map((player) =>
        player.bot ? { bot: { name: sessionStorage.bot } } : player,
      ),
      seed: sessionStorage.seed,
    }),
    HandOverSeat: () => ({ bot: { name: sessionStorage.bot } }),
    GetReview: () => ({ bot: { name: "ismcts", iterations: sessionStorage.iterations, seed: 1 } }),
  };

  /** The last request and answer of each method. */
  window.calls = {};
  const send = fetch;
  window.fetch = async (url, options) => {
    const method = url.split("/").at(-1);
    const request = JSON.parse(options.body);
    const body = JSON.stringify({ ...request, ...changes[method]?.(request) });
    const response = await send(url, { ...options, body });
    calls[method] = { request, answer: await response.clone().json() };
    return response;
  };
}
