/** @import { Attribution } from "../lib/types.js" */
import { count } from "../lib/format.js";

/**
 * Rounding must not say "0%" of some, or "100%" of nearly all.
 * @param {Attribution} counted
 */
export function unnamedShare({ changes, withoutActor }) {
  const percent = (100 * withoutActor) / changes;
  const share = percent < 1 ? "Under 1%" : `${withoutActor < changes ? Math.min(99, Math.round(percent)) : 100}%`;
  return `${share} of the last ${count(changes, "change")} have no actor.`;
}
