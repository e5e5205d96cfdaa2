/** @import { SchemaDiff } from "../lib/types.js" */
import { h } from "../lib/dom.js";

/**
 * What a schema change did, one phrase for each effect.
 * @param {SchemaDiff} [diff]
 */
export function schemaEffects(diff = {}) {
  /** @type {(verb: string, names?: string[]) => HTMLElement[]} */
  const phrases = (verb, names = []) =>
    names.map((name) => h("span", {}, h("span", { class: "muted" }, verb), " ", h("bdi", { class: "value" }, name)));
  const typed = (/** @type {{name: string, type: string}} */ { name, type }) => `${name} ${type}`;
  const moved = (/** @type {{from: unknown, to: unknown}} */ { from, to }) => `${from} → ${to}`;
  const keyColumns = (/** @type {string[]} */ names) => `(${names.join(", ")})`;
  return [
    phrases("added column", diff.added?.map(typed)),
    phrases("dropped column", diff.dropped?.map(typed)),
    phrases("renamed column", diff.renamed?.map(moved)),
    phrases(
      "retyped column",
      diff.retyped?.map((column) => `${column.name}: ${moved(column)}`),
    ),
    phrases(
      "renamed label",
      diff.relabelled?.map((label) => `${label.name}: ${moved(label)}`),
    ),
    phrases("altered column", diff.altered),
    phrases("changed key", diff.key && [moved({ from: keyColumns(diff.key.from), to: keyColumns(diff.key.to) })]),
    phrases("renamed table", diff.name && [moved(diff.name)]),
    phrases("added index", diff.indexesAdded),
    phrases("dropped index", diff.indexesDropped),
    phrases("added constraint", diff.constraintsAdded),
    phrases("dropped constraint", diff.constraintsDropped),
    phrases("added partition", diff.partitionsAdded),
    phrases("dropped partition", diff.partitionsDropped),
  ].flat();
}
