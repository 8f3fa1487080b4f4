// Who sits where at the table on show.

/** The person's own seat. */
export let me = 0;
/** By seat, as the server lists them. */
export let players = [];

export function setSeats(seat, everybody) {
  [me, players] = [seat, everybody];
}

export const isBot = (seat) => Boolean(players[seat]?.bot);

export const isAwaited = (seat) => Boolean(players[seat]?.invited);

/** Every seat in the order of play, from the person's own. */
export const fromMe = (bySeat) => [...bySeat.slice(me), ...bySeat.slice(0, me)];
