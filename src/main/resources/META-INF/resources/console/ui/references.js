/** @import { ForeignKey, Json, Row } from "../lib/types.js" */
import { h } from "../lib/dom.js";
import { href } from "../lib/route.js";
import { whereEqual } from "./conditions.js";
import { facts, muted } from "./layout.js";
import { keyText, rowLink } from "./values.js";

/**
 * Links to the rows that these versions of a row refer to, and to the changes of those that refer to it.
 * @param {ForeignKey[]} keys
 * @param {string} table
 * @param {Row[]} versions
 */
export function references(keys, table, versions) {
  const parents = keys
    .filter((key) => key.table === table)
    .flatMap((key) =>
      renamed(versions, key.columns, key.parentColumns).map((values) => {
        const row = Object.fromEntries(values);
        const label = `${key.parent} · ${keyText(row)}`;
        return line(
          key.toKey ? rowLink({ table: key.parent }, row, label) : changesLink(key.parent, values, label),
          key,
        );
      }),
    );
  const children = keys
    .filter((key) => key.parent === table)
    .flatMap((key) =>
      renamed(versions, key.parentColumns, key.columns).map((values) =>
        line(changesLink(key.table, values, key.table), key),
      ),
    );
  return (
    parents.length + children.length > 0 &&
    facts([
      ["Refers to", parents.length > 0 && parents],
      ["Referred to by", children.length > 0 && children],
    ])
  );
}

/** @type {(link: HTMLElement, key: ForeignKey) => HTMLElement} */
const line = (link, { columns }) => h("div", {}, link, " ", muted(`through ${columns.join(", ")}`));

/** @type {(table: string, values: [string, Json][], label: string) => HTMLElement} */
const changesLink = (table, values, label) =>
  h("a", { href: href("timeline", { table, where: whereEqual(values) }) }, label);

/**
 * Each distinct value of some columns, under their names at the key's other end. One with a null refers to nothing.
 * @param {Row[]} rows
 * @param {string[]} columns
 * @param {string[]} otherNames
 */
function renamed(rows, columns, otherNames) {
  /** @type {[string, Json][][]} */
  const all = rows.map((row) => otherNames.map((name, place) => [name, row[columns[place] ?? ""] ?? null]));
  const whole = all.filter((values) => values.every(([, value]) => value !== null));
  return [...new Map(whole.map((values) => [JSON.stringify(values), values])).values()];
}
