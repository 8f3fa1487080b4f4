// Links that carry a secret. It goes in the fragment, which a browser sends to no server and in no
// referrer, and the page takes it out of the address bar at once.

import { kept, keptInTab } from "./store.js";

/** The server's bearer token: one that was typed into this tab, or else one that came in a link. */
export const bearerToken = () => keptInTab.get("token") ?? kept.get("access");

/** A typed token may be its operator's own, so no link passes it on. */
export const isTokenTyped = () => Boolean(keptInTab.get("token"));

export function invitationLink(table, invitation) {
  const access = !isTokenTyped() && kept.get("access");
  const secrets = new URLSearchParams({ table, invitation, ...(access && { access }) });
  return `${location.origin}${location.pathname}#${secrets}`;
}

/** Keeps the address's token, and moves its invitation to the history's entry, as `invited`. */
export function readLink() {
  if (!location.hash) return;
  const { table, invitation, access } = Object.fromEntries(
    new URLSearchParams(location.hash.slice(1)),
  );
  // A header can carry nothing else.
  if (access && /^[!-~]+$/.test(access)) {
    kept.set("access", access);
    keptInTab.set("token", undefined);
  }
  const state = table ? { invited: { tableId: table, invitation } } : history.state;
  history.replaceState(state, "", location.pathname + location.search);
}

/** Whether the page's address means this computer, to whoever opens it. */
export const isLoopback = () => /^(127\.[\d.]+|\[::1\]|(.*\.)?localhost)$/.test(location.hostname);
