/** @import { Change, Json, Row } from "../lib/types.js" */
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { asText, isObject, pretty } from "../lib/json.js";
import { href } from "../lib/route.js";
import { button } from "./forms.js";

const BRIEF_LENGTH = 48;
const LEAD_IN = 12;
const FULL_LENGTH = 2000;
const BRIEF_COLUMNS = 4;

/** @param {string} label stands where there is no text to show, and must not look like any */
const absent = (label) => h("span", { class: "absent" }, label);

/**
 * A stored value on one line.
 * @param {Json | undefined} value
 */
export function brief(value) {
  if (value === undefined) return absent("not recorded");
  if (value === null) return absent("null");
  if (value === "") return absent("empty");
  const text = asText(value);
  return h("bdi", { class: "value" }, text.length > BRIEF_LENGTH ? `${text.slice(0, BRIEF_LENGTH)}…` : text);
}

/**
 * A stored value in full. A long one waits for a click, since it can be many megabytes.
 * @param {Json | undefined} value
 */
export function full(value) {
  if (value === undefined || value === null || value === "") return brief(value);
  const text = isObject(value) ? pretty(value) : asText(value);
  const element = h("bdi", { class: "value full" }, text.slice(0, FULL_LENGTH));
  if (text.length > FULL_LENGTH) {
    element.append(button(`Show all ${count(text.length, "character")}`, () => (element.textContent = text), "quiet"));
  }
  return element;
}

/** @param {Row} key */
export const keyText = (key) =>
  Object.entries(key)
    .map(([name, value]) => `${name} ${asText(value)}`)
    .join(", ");

/**
 * @param {{table: string, committedAt?: string, position?: number}} source an entry's place, if its names may be old
 * @param {Row} key
 * @param {string} [label]
 */
export function rowLink({ table, committedAt, position }, key, label = keyText(key)) {
  const target = href("row", { table, key: JSON.stringify(key), namedAt: committedAt, position });
  return h("a", { href: target, title: "This row's history" }, label);
}

/** @param {Json | undefined} context */
export function contextChips(context) {
  if (context === null || context === undefined) return [];
  const chip = (/** @type {[string, Json]} */ [name, value]) =>
    h("span", { class: "chip", title: asText(value) }, h("span", { class: "muted" }, name), " ", brief(value));
  return Object.entries(isObject(context) ? context : { context }).map(chip);
}

/**
 * The gist of a change: old and new values for an update, otherwise the row's first columns.
 * @param {Change} change
 */
export function briefDifference({ op, key, changed, before, after, beforeText, erased }) {
  const image = after ?? before ?? {};
  const columns =
    op === "update"
      ? [...(changed ?? []), ...erasedColumns(erased)]
      : Object.keys(image).filter((name) => !(key && name in key));
  const values = (/** @type {string} */ name) => {
    if (erased?.includes(name)) return absent("erased");
    if (op !== "update") return brief(image[name]);
    if (!before && !after) return absent("changed");
    const [old, current] = fromFirstDifference(oldText(beforeText, name) ?? before?.[name], after?.[name]);
    return [h("del", {}, brief(old)), " → ", h("ins", {}, brief(current))];
  };
  return [
    ...columns
      .slice(0, BRIEF_COLUMNS)
      .map((name) => h("span", {}, h("span", { class: "muted" }, name), " ", values(name))),
    columns.length > BRIEF_COLUMNS && h("span", { class: "muted" }, `+${columns.length - BRIEF_COLUMNS} more`),
  ];
}

/**
 * Long values that begin alike would look equal once shortened, so this drops most of their common start.
 * @param {Json | undefined} before
 * @param {Json | undefined} after
 */
function fromFirstDifference(before, after) {
  const [old, current] = [asText(before ?? ""), asText(after ?? "")];
  let same = 0;
  while (same < old.length && old[same] === current[same]) same++;
  if (same < BRIEF_LENGTH - LEAD_IN) return [before, after];
  return [old, current].map((text) => `…${text.slice(same - LEAD_IN)}`);
}

/**
 * `erased` also lists parts of an entry that are no columns.
 * @param {string[]} [erased]
 */
const erasedColumns = (erased = []) => erased.filter((name) => !/^\$(actor|context|key)$/.test(name));

/**
 * PostgreSQL's text of an old value that JSON does not spell exactly, unless it was too large to keep.
 * @param {Change["beforeText"]} beforeText
 * @param {string} name
 */
function oldText(beforeText, name) {
  const text = beforeText?.[name];
  return typeof text === "string" ? text : undefined;
}

/**
 * Every column, before and after.
 * @param {Change} change
 */
export function fullDifference({ op, changed, before, after, beforeText, erased }) {
  const names = new Set([...Object.keys({ ...before, ...after }), ...(changed ?? []), ...erasedColumns(erased)]);
  const sides = [
    ...(op === "insert" ? [] : [{ heading: "Before", image: before, mark: /** @type {const} */ ("del") }]),
    ...(op === "delete" ? [] : [{ heading: "After", image: after, mark: /** @type {const} */ ("ins") }]),
  ];
  const row = (/** @type {string} */ name) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      sides.map(({ image, mark }) => {
        // A net change may end in a value that was written after the erasure.
        const value =
          erased?.includes(name) && (image?.[name] ?? null) === null ? absent("erased") : full(image?.[name]);
        const text = mark === "del" ? oldText(beforeText, name) : undefined;
        return h(
          "td",
          {},
          op === "update" && changed?.includes(name) ? h(mark, {}, value) : value,
          text !== undefined && h("div", {}, h("span", { class: "muted" }, "stored as "), full(text)),
        );
      }),
    );
  const headings = ["Column", ...sides.map((side) => side.heading)].map((text) => h("th", { scope: "col" }, text));
  return h("table", { class: "columns" }, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, [...names].map(row)));
}

/**
 * @param {Row} row
 * @param {string[]} [erased]
 */
export function rowTable(row, erased = []) {
  const line = (/** @type {string} */ name) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      h("td", {}, erased.includes(name) ? absent("erased") : full(row[name])),
    );
  return h(
    "table",
    { class: "columns" },
    h("tbody", {}, [...new Set([...Object.keys(row), ...erasedColumns(erased)])].map(line)),
  );
}
