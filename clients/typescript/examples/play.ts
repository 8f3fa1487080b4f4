// Plays a match of Hasp at a table on the server. A hint stands in for the person's choice.
// Usage: npm run example -- [URL], with the server's token, if any, in FACEDOWN_TOKEN.
import { connect, ConnectError, EventKind } from "facedown-client";

const url = process.argv[2] ?? "http://127.0.0.1:8080";
const { tables } = connect(url, { token: process.env.FACEDOWN_TOKEN });
const bot = { iterations: 1000 };

async function play(): Promise<void> {
  const { tableId, seatTokens } = await tables.createTable({
    rules: { game: { case: "hasp", value: { targetScore: 3 } } },
    players: [{ name: "You" }, { bot }, { bot }, { bot }],
  });
  const seat = { tableId, seatToken: seatTokens[0] };

  for await (const { event } of tables.watchEvents(seat)) {
    if (!event?.view?.description) continue;
    const { turn, over, description } = event.view;
    if (event.kind === EventKind.MOVE) {
      console.log(`seat ${event.seat}: ${event.move}`);
    }
    if (turn) {
      const { move } = await tables.getHint({ ...seat, bot });
      await tables.playMove({ ...seat, move, turn });
    }
    if (over) {
      const { scores, winners } = description;
      console.log(`Seats ${winners.join(" and ")} win. Score: ${scores.join("-")}`);
    }
  }
}

try {
  await play();
} catch (error) {
  console.error(ConnectError.from(error).message);
  process.exitCode = 1;
}
