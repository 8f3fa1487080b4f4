// How a person comes by a seat. The browser keeps the keys of one table for each game:
//   tableId, seatToken
//   ownerToken, bot    of a table that was dealt here, and the level of its bots
//   invitations        by seat, if it was dealt here for friends
//   invitation         the one that gave the seat, at a friend's table
//   seen               the end of the last round that the person has gone on from

import { call, persist } from "./api.js";
import { kept } from "./store.js";

export function savedKeys(game) {
  const keys = kept.get(`table.${game}`);
  return keys?.tableId && keys.seatToken ? keys : undefined;
}

export const withFriends = (keys) => Boolean(keys.invitations || keys.invitation);

export function forgetTable(game) {
  kept.set(`table.${game}`, undefined);
}

/** Changes a table's keys, unless another tab has put a newer table in its place. */
export function updateKeys(game, tableId, changes) {
  const keys = savedKeys(game);
  if (keys?.tableId === tableId) kept.set(`table.${game}`, { ...keys, ...changes });
}

/** The person sits in seat 0. `bot` will stand in for any friend who is absent. */
export async function createTable(request, bot) {
  const created = await call("TableService/CreateTable", request);
  const { tableId, ownerToken, seatTokens } = created;
  const invitations = created.invitations.some(Boolean) ? created.invitations : undefined;
  replaceTable(request.game, { tableId, ownerToken, seatToken: seatTokens[0], invitations, bot });
}

/**
 * Takes an invitation's seat. Its token is made and kept before the call, so that neither a lost
 * answer nor a closed tab loses the seat.
 */
export async function joinTable(game, invited, name) {
  const { tableId, invitation } = invited;
  const seatToken = unfinishedJoin(invited)?.seatToken ?? newToken();
  kept.set("joining", { game, invitation, seatToken });
  await persist(() => call("TableService/JoinTable", { ...invited, name, seatToken }));
  replaceTable(game, { tableId, seatToken, invitation });
  kept.set("joining", undefined);
}

export function unfinishedJoin({ invitation }) {
  const joining = kept.get("joining");
  return invitation && joining?.invitation === invitation ? joining : undefined;
}

function newToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(24));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function replaceTable(game, keys) {
  const { tableId, ownerToken } = savedKeys(game) ?? {};
  kept.set(`table.${game}`, keys);
  // If this fails, the table expires by itself.
  if (ownerToken) call("TableService/DeleteTable", { tableId, ownerToken }).catch(() => {});
}
