/** @import { Row } from "../lib/types.js" */
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { href, hrefWith } from "../lib/route.js";
import { keyText } from "./values.js";

/** @param {string} text */
const loose = (text) => text.trim().toLowerCase();

/** @param {HTMLElement[]} links */
const offer = (links) => links.length > 0 && h("p", { class: "cluster" }, "Did you mean", links);

/**
 * Offers the keys that differ from this one only in letter case or outer spaces.
 * @param {string} table
 * @param {Row} key
 * @param {AbortSignal} signal
 */
export async function nearKeys(table, key, signal) {
  const search = Object.values(key).find((value) => typeof value === "string" && value.trim());
  if (typeof search !== "string") return false;
  const query = { table, search: search.trim(), limit: 100 };
  const pages = await Promise.all([get("rows", query, signal), get("changes", { ...query, order: "desc" }, signal)]);
  const isNear = (/** @type {Row} */ other) =>
    Object.keys(key).every((name) => loose(String(other[name])) === loose(String(key[name])));
  const near = pages.flatMap(({ items }) => items.flatMap((item) => (item.key && isNear(item.key) ? [item.key] : [])));
  const distinct = new Map(near.map((other) => [keyText(other), other]));
  distinct.delete(keyText(key));
  return offer(
    [...distinct].map(([label, other]) => h("a", { href: href("row", { table, key: JSON.stringify(other) }) }, label)),
  );
}

/**
 * The same for an actor.
 * @param {string | undefined} actor
 * @param {AbortSignal} signal
 */
export async function nearActors(actor, signal) {
  if (!actor) return false;
  const { items } = await get("changes", { search: actor, order: "desc", limit: 100 }, signal);
  const near = items.flatMap((entry) =>
    entry.actor && entry.actor !== actor && loose(entry.actor) === loose(actor) ? entry.actor : [],
  );
  return offer([...new Set(near)].map((name) => h("a", { href: hrefWith({ actor: name }) }, name)));
}
