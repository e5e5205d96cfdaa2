/** @import { Json, TableInfo } from "../lib/types.js" */
import { fill, h } from "../lib/dom.js";
import { moment, ZONE } from "../lib/format.js";
import { asText, isObject, parseTyped } from "../lib/json.js";
import { go, hrefWith } from "../lib/route.js";
import { openDialog } from "./dialog.js";
import { actionForm, button, field, input, select } from "./forms.js";

/** @type {[test: string, words: string][]} */
const COMPARISONS = [
  ["equals", "is"],
  ["not", "is not"],
  ["gt", "is more than"],
  ["gte", "is at least"],
  ["lt", "is less than"],
  ["lte", "is at most"],
];

/** @type {[test: string, words: string][]} */
const NULL_TESTS = [
  ["equals null", "is null"],
  ["not null", "is not null"],
];

const INSTANT = /^\d{4}-\d\d-\d\dT[\d:.]+Z$/;

/**
 * A `where` that these columns have these values.
 * @param {[column: string, value: Json][]} values
 */
export const whereEqual = (values) => joined(values.map(([column, value]) => ({ [column]: { equals: value } })));

/**
 * The view's `where` as one phrase for each condition, with buttons that remove one or add another.
 * @param {TableInfo[]} tables
 * @param {{table?: string, where?: string}} params
 */
export function conditionBar(tables, { table, where }) {
  const parts = partsOf(where);
  const apply = (/** @type {Json[]} */ chosen) => go(hrefWith({ where: joined(chosen) }));
  const chip = (/** @type {Json} */ part) =>
    h(
      "span",
      { class: "condition" },
      h("bdi", {}, phrase(part)),
      h(
        "button",
        {
          type: "button",
          class: "quiet",
          "aria-label": `Remove: ${phrase(part)}`,
          onclick: () => apply(parts.filter((other) => other !== part)),
        },
        "×",
      ),
    );
  const named = tables.filter((info) => info.table === table);
  const columns = (named.length ? named : tables).flatMap((info) => info.columns.filter(({ captured }) => captured));
  const add = () => askForCondition(columns, (part) => apply([...parts, part]));
  return h("div", { class: "cluster" }, parts.map(chip), columns.length > 0 && button("Add condition…", add));
}

/** @param {Json[]} parts */
const joined = (parts) => (parts.length ? JSON.stringify(parts.length > 1 ? { allOf: parts } : parts[0]) : "");

/**
 * @param {string | undefined} where
 * @returns {Json[]}
 */
function partsOf(where) {
  const condition = where ? parseTyped(where, "The condition in this link") : undefined;
  if (isObject(condition) && Object.keys(condition).length === 1 && Array.isArray(condition.allOf))
    return condition.allOf;
  return condition === undefined ? [] : [condition];
}

/**
 * A link may hold any condition of the API. One that the dialog cannot make is shown as it is written.
 * @param {Json} part
 */
function phrase(part) {
  const [column, tests] = onlyMember(part);
  const [test, value = null] = onlyMember(tests);
  const words = COMPARISONS.find(([name]) => name === test)?.[1];
  if (!words || isObject(value) || Array.isArray(value)) return JSON.stringify(part);
  const text = asText(value);
  const shown = ["", "null"].includes(text) || text !== text.trim() ? JSON.stringify(value) : text;
  return `${column} ${words} ${INSTANT.test(text) ? moment(text) : shown}`;
}

/**
 * @param {Json | undefined} value
 * @returns {[name?: string, member?: Json]}
 */
function onlyMember(value) {
  const [first = [], second] = isObject(value) ? Object.entries(value) : [];
  return second ? [] : first;
}

/**
 * @param {TableInfo["columns"]} columns
 * @param {(part: Json) => void} onChosen
 */
function askForCondition(columns, onChosen) {
  const names = [...new Set(columns.map(({ name }) => name))];
  const column = select(
    "column",
    undefined,
    names.map((name) => [name, name]),
  );
  const test = select("test", undefined, [...COMPARISONS, ...NULL_TESTS]);
  const slot = h("div", {});
  const typeOf = () => columns.find(({ name }) => name === column.value)?.type ?? "";
  const showValue = () => fill(slot, !test.value.endsWith(" null") && valueField(typeOf()));
  column.addEventListener("change", showValue);
  test.addEventListener("change", () => (test.value.endsWith(" null") || !slot.firstChild) && showValue());
  showValue();

  /** @param {FormData} data */
  async function action(data) {
    const given = data.get("value");
    const value = given === null ? null : valueOf(String(given), typeOf());
    onChosen({ [column.value]: { [test.value.replace(" null", "")]: value } });
  }

  openDialog("Add a condition", (close) =>
    actionForm(
      { submit: "Add", action, beside: button("Cancel", close) },
      field("Column", column),
      field("Test", test),
      slot,
    ),
  );
}

/** @param {string} type */
const isZoned = (type) => /^timestamp.* with time zone$/.test(type);

/** @param {string} type */
const isText = (type) => /^(text|character)/.test(type);

/** @param {string} type */
function valueField(type) {
  if (type === "boolean") {
    return field(
      "Value",
      select("value", undefined, [
        ["true", "true"],
        ["false", "false"],
      ]),
    );
  }
  const kind = type === "date" ? "date" : /^timestamp.*zone$/.test(type) ? "datetime-local" : "text";
  const control = input("value", "", { type: kind, step: kind === "datetime-local" && 1, required: !isText(type) });
  const hint = isZoned(type) ? `In ${ZONE}.` : isText(type) ? "The whole text, exactly. Search finds a part." : type;
  return field("Value", control, hint);
}

/**
 * @param {string} given
 * @param {string} type
 */
const valueOf = (given, type) => (isZoned(type) ? new Date(given).toISOString() : isText(type) ? given : given.trim());
