import { refresh } from "./route.js";

/** @typedef {{key?: string, keyId?: string, name: string, role: string, restricted: boolean}} Session `key` is absent after single sign-on */

const STORED_AS = "tidemark.session";

/** @returns {Session | null} kept for this tab only */
export const session = () => JSON.parse(sessionStorage.getItem(STORED_AS) ?? "null");

export const isAdmin = () => session()?.role === "admin";

/** @param {Session} started */
export function startSession(started) {
  sessionStorage.setItem(STORED_AS, JSON.stringify(started));
  refresh();
}

/** Why the last session ended, if not by signing out. */
export let endedBecause = "";

export function endSession(reason = "") {
  // Several requests can be refused at once, and the first reason is the best.
  if (session()) endedBecause = reason;
  sessionStorage.removeItem(STORED_AS);
  refresh();
}
