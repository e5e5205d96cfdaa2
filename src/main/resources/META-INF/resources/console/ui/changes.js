/** @import { Content } from "../lib/dom.js" */
/** @import { Authored, Change, Counts, Entry, Op } from "../lib/types.js" */
import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { href } from "../lib/route.js";
import { briefDifference, fullDifference } from "./difference.js";
import { icon } from "./icons.js";
import { badge, muted, time } from "./layout.js";
import { references } from "./references.js";
import { schemaEffects } from "./schema-diff.js";
import { contextChips, keyText, rowLink } from "./values.js";

/** @param {string} op */
const opName = (op) => (op === "ddl" ? "schema" : op);

/** @type {Op[]} */
const OPS = ["insert", "update", "delete", "truncate", "ddl", "reset"];

/** @param {Counts} counts */
export const opCounts = (counts) =>
  OPS.filter((op) => counts[op] > 0).map((op) => badge(`${counts[op].toLocaleString()} ${opName(op)}`, op));

/** @param {number} version */
export const transactionLink = (version) =>
  h("a", { href: href("transaction", { version }), "aria-label": `Transaction ${version}` }, `#${version}`);

/** @param {Pick<Authored, "actor" | "dbUser" | "erased">} author */
export function actorName({ actor, dbUser, erased }) {
  if (erased?.includes("$actor")) return muted("Actor erased");
  if (actor) return h("bdi", { class: "actor" }, actor);
  return h("span", { class: "muted", title: "The writer named no actor" }, dbUser ? `${dbUser} (login)` : "No actor");
}

/**
 * A transaction may name several actors or contexts, one after another.
 * @param {Authored} one
 * @param {Authored} other
 */
export function sameAuthor(one, other) {
  const identity = (/** @type {Authored} */ { version, actor, context, dbUser, dbRole, erased }) =>
    JSON.stringify([version, actor, context, dbUser, dbRole, erased?.includes("$actor") ?? false]);
  return identity(one) === identity(other);
}

/**
 * One change on a line, which opens to show all columns.
 * @param {Change} change
 * @param {{open?: boolean, named?: boolean, note?: Content}} [options] `named: false` leaves out the table and key
 */
function changeLine(change, { open = false, named = true, note } = {}) {
  const { op, table, key, previousKey, statement } = change;
  const hasDetails = Boolean(change.before ?? change.after ?? statement);
  const details = h("div", { class: "details", hidden: true });
  const label = `Details of ${op} on ${table}`;
  const toggle = h("button", { type: "button", class: "quiet toggle", "aria-label": label }, icon("chevron"));
  const show = (/** @type {boolean} */ shown) => {
    if (shown && !details.firstChild)
      fill(details, statement ? h("pre", {}, statement) : [fullDifference(change), referencesOf(change)]);
    details.hidden = !shown;
    toggle.ariaExpanded = String(shown);
  };
  toggle.addEventListener("click", () => show(details.hidden));
  show(open && hasDetails);
  return h(
    "li",
    { class: named ? "change" : "change unnamed" },
    badge(opName(op), op),
    named && h("span", { class: "subject" }, h("bdi", {}, table), " ", key && rowLink(change, key), note),
    h(
      "span",
      { class: "gist" },
      previousKey && rowLink(change, previousKey, `was ${keyText(previousKey)}`),
      gist(change),
    ),
    hasDetails && toggle,
    details,
  );
}

/**
 * @template {Change} Item
 * @param {Item[]} changes
 * @param {{open?: boolean, note?: (change: Item) => Content}} [options]
 */
export function changeList(changes, { open, note } = {}) {
  const items = changes.map((change) => changeLine(change, { open, note: note?.(change) }));
  return h("div", { class: "commit" }, h("ul", { class: "changes" }, items));
}

/**
 * The change is whole without its links, so it neither waits for them nor reports their failure.
 * @param {Change} change
 */
function referencesOf({ table, before, after }) {
  const element = h("div", { class: "references" });
  const versions = [after ?? [], before ?? []].flat();
  get("foreign-keys", {}).then(
    ({ items }) => fill(element, references(items, table, versions)),
    () => element.remove(),
  );
  return element;
}

/** @param {Change} change */
function gist(change) {
  if (change.op === "truncate") return muted("All rows removed");
  if (change.op === "reset") return muted(sentence(change.reason ?? "reset"));
  if (change.op !== "ddl") return briefDifference(change);
  const effects = schemaEffects(change.diff);
  return effects.length ? effects : muted(change.command);
}

/**
 * Entries under a heading for each transaction and author, newest first. It grows at both ends.
 * @param {{open?: boolean, named?: boolean, aside?: (entry: Entry) => Content}} [options]
 */
export function entryFeed(options = {}) {
  const element = h("div", { class: "feed" });
  /** @type {Partial<Record<"append" | "prepend", {author: Authored, list: HTMLElement}>>} */
  const ends = {};

  /**
   * @param {Entry} entry
   * @param {"append" | "prepend"} end
   */
  function add(entry, end) {
    let group = ends[end];
    if (!group || !sameAuthor(group.author, entry)) {
      group = ends[end] = { author: entry, list: h("ul", { class: "changes" }) };
      ends.append ??= group;
      ends.prepend ??= group;
      const head = h(
        "header",
        {},
        actorName(entry),
        contextChips(entry.context),
        h("span", { class: "when" }, options.aside?.(entry), time(entry.committedAt), transactionLink(entry.version)),
      );
      element[end](h("article", { class: end === "prepend" ? "commit fresh" : "commit" }, head, group.list));
    }
    // Under one heading, changes read in the order in which they were made.
    group.list[end === "append" ? "prepend" : "append"](changeLine(entry, options));
  }

  return {
    element,
    /** @param {Entry[]} entries newest first */
    addOlder(entries) {
      entries.forEach((entry) => add(entry, "append"));
      return element;
    },
    /** @param {Entry[]} entries oldest first */
    addNewer(entries) {
      entries.forEach((entry) => add(entry, "prepend"));
    },
  };
}
