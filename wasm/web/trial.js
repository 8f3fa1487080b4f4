// For bundle.py, in Node: starts the engine at a URL, and has random bots begin a match of each of
// the author's games. It prints what went wrong, if anything did.

const EVENTS = 100;

const { Engine } = await import(process.argv[2]);
const engine = new Engine({ games: [] });

async function call(method, request) {
  const bytes = new TextEncoder().encode(JSON.stringify(request));
  for await (const answer of engine.call(`/facedown.v1.${method}`, bytes, { json: true })) {
    return JSON.parse(new TextDecoder().decode(answer));
  }
}

async function play({ id, seatCounts }) {
  const players = Array(seatCounts[0]).fill({ bot: { name: "random" } });
  const keys = await call("TableService/CreateTable", { game: id, players, seed: 1 });
  const poll = { tableId: keys.tableId, seatToken: keys.seatTokens[0], lastViewOnly: true };
  for (let after = 0; after < EVENTS; ) {
    const news = await call("TableService/PollEvents", { ...poll, after, waitMs: 60_000 });
    if (news.over || !news.events) break;
    after += news.events.length;
  }
  await call("TableService/DeleteTable", { tableId: keys.tableId, ownerToken: keys.ownerToken });
}

try {
  for (const game of (await call("BotService/ListGames", {})).games) await play(game);
} catch (error) {
  console.log(error.message);
}
engine.close();
