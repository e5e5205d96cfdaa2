/** @import { Json, Row } from "../lib/types.js" */
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { asText, isObject, pretty } from "../lib/json.js";
import { href } from "../lib/route.js";
import { button } from "./forms.js";

export const BRIEF_LENGTH = 48;
const FULL_LENGTH = 2000;

/** @param {string} label stands where there is no text to show, and must not look like any */
export const absent = (label) => h("span", { class: "absent" }, label);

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
 * A stored value in full.
 * @param {Json | undefined} value
 */
export function full(value) {
  if (value === undefined || value === null || value === "") return brief(value);
  return h("bdi", { class: "value full" }, expandable(fullText(value)));
}

/** @param {Json} value */
export const fullText = (value) => (isObject(value) ? pretty(value) : asText(value));

/**
 * A long text waits for a click, since it can be many megabytes.
 * @param {string} text
 */
export function expandable(text) {
  if (text.length <= FULL_LENGTH) return text;
  const all = button(`Show all ${count(text.length, "character")}`, () => (element.textContent = text), "quiet");
  const element = h("span", {}, text.slice(0, FULL_LENGTH), all);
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
 * `erased` also lists parts of an entry that are no columns.
 * @param {string[]} [erased]
 */
export const erasedColumns = (erased = []) => erased.filter((name) => !/^\$(actor|context|key)$/.test(name));

/**
 * @param {Row} row
 * @param {string[]} [erased]
 * @param {string[]} [unknown] columns whose value the log cannot tell, after a migration
 */
export function rowTable(row, erased = [], unknown = []) {
  const line = (/** @type {string} */ name) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      h(
        "td",
        {},
        erased.includes(name) ? absent("erased") : unknown.includes(name) ? absent("unknown") : full(row[name]),
      ),
    );
  return h(
    "table",
    { class: "columns" },
    h("tbody", {}, [...new Set([...Object.keys(row), ...erasedColumns(erased), ...unknown])].map(line)),
  );
}
