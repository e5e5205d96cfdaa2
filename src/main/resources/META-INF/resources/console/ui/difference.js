/** @import { Content } from "../lib/dom.js" */
/** @import { Change, Json } from "../lib/types.js" */
import { h } from "../lib/dom.js";
import { asText, differences } from "../lib/json.js";
import { muted } from "./layout.js";
import { markedTexts, withVisibleSpace } from "./marked-text.js";
import { absent, brief, BRIEF_LENGTH, erasedColumns, full, fullText } from "./values.js";

const LEAD_IN = 12;
const BRIEF_PARTS = 4;
const MOST_PATHS = 20;

/**
 * The gist of a change: old and new values for an update, otherwise the row's first columns.
 * @param {Change} change
 */
export function briefDifference(change) {
  const { op, key, changed, before, after, erased } = change;
  const columns =
    op === "update"
      ? [...new Set([...(changed ?? []), ...erasedColumns(erased)])]
      : Object.keys(after ?? before ?? {}).filter((name) => !(key && name in key));
  const parts = columns.flatMap((name) => briefParts(change, name));
  return [
    ...parts.slice(0, BRIEF_PARTS).map(([name, values]) => h("span", {}, muted(name), " ", values)),
    parts.length > BRIEF_PARTS && muted(`+${parts.length - BRIEF_PARTS} more`),
  ];
}

/**
 * @param {Change} change
 * @param {string} name
 * @returns {[label: string, values: Content][]}
 */
function briefParts(change, name) {
  const { op, before, after, erased, unknown } = change;
  if (erased?.includes(name)) return [[name, absent("erased")]];
  if (op !== "update") return [[name, unknown?.includes(name) ? absent("unknown") : brief((after ?? before)?.[name])]];
  if (before?.[name] === undefined && after?.[name] === undefined) return [[name, absent("changed")]];
  if (unknown?.includes(name)) return [[name, [absent("unknown"), " → ", h("ins", {}, brief(after?.[name]))]]];
  const whole = { path: "", before: oldText(change, name) ?? before?.[name], after: after?.[name] };
  const inside = paths(whole.before, whole.after);
  return (inside.length && inside.length <= BRIEF_PARTS ? inside : [whole]).map(({ path, before, after }) => {
    const [old, current] = briefPair(before, after).map((value) => (path ? member(value, brief) : brief(value)));
    return [name + path, [h("del", {}, old), " → ", h("ins", {}, current)]];
  });
}

/**
 * The first few differences inside a document.
 * @param {Json | undefined} before
 * @param {Json | undefined} after
 */
const paths = (before, after) => [
  ...differences(before, after)
    .filter(({ path }) => path)
    .take(MOST_PATHS),
];

/** @type {(value: Json | undefined, show: (value: Json) => HTMLElement) => HTMLElement} */
const member = (value, show) => (value === undefined ? absent("not set") : show(value));

/**
 * Respells two values so that they still differ on one short line.
 * @param {Json | undefined} before
 * @param {Json | undefined} after
 */
function briefPair(before, after) {
  if (before === undefined || before === null || after === undefined || after === null) return [before, after];
  let [old, current] = distinctTexts(before, after, asText);
  const collapsed = (/** @type {string} */ text) => text.replace(/\s+/g, " ").trim();
  if (collapsed(old) === collapsed(current)) [old, current] = [withVisibleSpace(old), withVisibleSpace(current)];
  let same = 0;
  while (same < old.length && old[same] === current[same]) same++;
  return [old, current].map((text) => (same < BRIEF_LENGTH - LEAD_IN ? text : `…${text.slice(same - LEAD_IN)}`));
}

/**
 * Strings are shown without quotes, unless that would make "42" and 42 look alike.
 * @param {Json} before
 * @param {Json} after
 * @param {(value: Json) => string} spell
 * @returns {[string, string]}
 */
function distinctTexts(before, after, spell) {
  const [old, current] = [spell(before), spell(after)];
  return old === current ? [JSON.stringify(before), JSON.stringify(after)] : [old, current];
}

/**
 * PostgreSQL's text of an old value that JSON does not spell exactly, unless it was too large to keep.
 * @param {Change} change
 * @param {string} name
 */
function oldText({ beforeText }, name) {
  const text = beforeText?.[name];
  return typeof text === "string" ? text : undefined;
}

/**
 * Every column, before and after.
 * @param {Change} change
 */
export function fullDifference(change) {
  const { op, changed, before, after, erased, unknown } = change;
  const names = new Set(
    [Object.keys({ ...before, ...after }), changed, erasedColumns(erased), unknown].flatMap((some) => some ?? []),
  );
  const headings = [op !== "insert" && "Before", op !== "delete" && "After"];

  /** @type {(name: string, cells: Content[]) => HTMLElement} */
  const line = (name, cells) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      headings.map((heading, side) => heading && h("td", { "data-label": heading }, cells[side])),
    );

  const lines = (/** @type {string} */ name) => {
    const [old, current] = [before?.[name], after?.[name]];
    const lacking = erased?.includes(name) ? "erased" : unknown?.includes(name) ? "unknown" : undefined;
    // A net change may end in a value that was written after the erasure.
    const plain = (/** @type {Json | undefined} */ value) =>
      lacking && (value ?? null) === null ? absent(lacking) : full(value);
    const marked = op === "update" && changed?.includes(name) && !lacking;
    const [left, right] = marked ? markedPair(old, current, plain) : [plain(old), plain(current)];
    const text = oldText(change, name);
    return [
      line(name, [[left, text !== undefined && h("div", {}, muted("stored as "), full(text))], right]),
      ...(marked ? paths(old, current) : []).map((inner) =>
        line(
          name + inner.path,
          markedPair(inner.before, inner.after, (value) => member(value, full)),
        ),
      ),
    ];
  };
  const head = ["Column", ...headings].map((text) => text && h("th", { scope: "col" }, text));
  return h("table", { class: "columns" }, h("thead", {}, h("tr", {}, head)), h("tbody", {}, [...names].map(lines)));
}

/**
 * @param {Json | undefined} before
 * @param {Json | undefined} after
 * @param {(value: Json | undefined) => HTMLElement} plain shows a value that has no text to compare
 */
function markedPair(before, after, plain) {
  if (before === undefined || before === null || before === "" || after === undefined || after === null || after === "")
    return [h("del", {}, plain(before)), h("ins", {}, plain(after))];
  return markedTexts(...distinctTexts(before, after, fullText));
}
