/** @import { Content } from "../lib/dom.js" */
/** @import { Params, TableInfo } from "../lib/types.js" */
import { h } from "../lib/dom.js";
import { isRelative, localTime, moment, ZONE } from "../lib/format.js";
import { go, hrefWith } from "../lib/route.js";
import { field, input, select } from "./forms.js";

const CUSTOM = "custom";

/** @type {[string, string][]} */
const PERIODS = [
  ["", "All history"],
  ["-PT1H", "Last hour"],
  ["-P1D", "Last 24 hours"],
  ["-P7D", "Last 7 days"],
  ["-P30D", "Last 30 days"],
  [CUSTOM, "Between…"],
];

/** @type {[string, string][]} */
const OPERATIONS = [
  ["", "All"],
  ["insert", "Inserts"],
  ["update", "Updates"],
  ["delete", "Deletes"],
  ["truncate", "Truncates"],
  ["ddl", "Schema changes"],
  ["reset", "Resets"],
];

/**
 * A form whose fields are the view's URL parameters.
 * @param {...Content} fields
 */
export function filterBar(...fields) {
  const form = h("form", { class: "filters", role: "search" }, ...fields, h("button", { name: "apply" }, "Apply"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    go(hrefWith(filterValues(form)));
  });
  // Arrows and letters step through a closed list, and each step is a change. Only Enter or a choice applies it.
  let stepping = false;
  form.addEventListener("keydown", (event) => {
    stepping = event.key !== "Enter";
    if (stepping || !(event.target instanceof HTMLSelectElement) || event.target.selectedOptions[0]?.defaultSelected)
      return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("keyup", () => (stepping = false));
  form.addEventListener("pointerdown", () => (stepping = false));
  form.addEventListener("change", ({ target }) => {
    if (!stepping && target instanceof HTMLSelectElement && target.value !== CUSTOM) form.requestSubmit();
  });
  return form;
}

/**
 * What the fields say, with local times turned to UTC so that a link means the same to everyone.
 * @param {HTMLFormElement} form
 * @returns {Params}
 */
export function filterValues(form) {
  const { period, ...values } = Object.fromEntries(
    [...form.querySelectorAll("select"), ...form.querySelectorAll("input")].map((control) => [
      control.name,
      control instanceof HTMLInputElement && control.type === "datetime-local" ? utc(control) : control.value.trim(),
    ]),
  );
  return period === undefined || period === CUSTOM ? values : { ...values, from: period, to: "" };
}

/** @param {HTMLInputElement} control */
function utc({ value, defaultValue, dataset }) {
  // The control shows whole seconds. Left alone, it still stands for the exact or relative time that it was given.
  const untouched = value === defaultValue || new Date(value).getTime() === new Date(defaultValue).getTime();
  return (untouched && dataset.exact) || (value && new Date(value).toISOString());
}

/**
 * @param {string} label
 * @param {string} name
 * @param {string | undefined} value
 */
export function timeField(label, name, value) {
  const control = input(name, localTime(value), { type: "datetime-local", step: 1, "data-exact": value });
  const element = field(label, control);
  element.firstChild?.appendChild(h("span", { class: "zone" }, ` · ${ZONE}`));
  return element;
}

/** @param {Params} params */
export function periodFields({ from = "", to }) {
  const custom = to || (from && !isRelative(from));
  const listed = custom || PERIODS.some(([value]) => value === from);
  const period = select(
    "period",
    custom ? CUSTOM : from,
    listed ? PERIODS : [[from, `Since ${moment(from)}`], ...PERIODS],
  );
  const ends = [timeField("From", "from", from), timeField("To", "to", to)];
  const showEnds = () => ends.forEach((end) => (end.hidden = period.value !== CUSTOM));
  period.addEventListener("change", showEnds);
  showEnds();
  return [field("When", period), ...ends];
}

/**
 * @param {TableInfo[]} tables
 * @param {string | undefined} chosen
 * @param {string} [anyLabel] offers no table in particular
 */
export function tableField(tables, chosen, anyLabel) {
  /** @type {[string, string][]} */
  const options = tables.map(({ table }) => [table, table]);
  return field("Table", select("table", chosen, anyLabel ? [["", anyLabel], ...options] : options));
}

/** @param {Params} params */
export const searchField = ({ search }) =>
  field("Search", input("search", search, { type: "search", placeholder: "Any value" }));

/** @param {Params} params */
export const actorField = ({ actor }) => field("Actor", input("actor", actor, { placeholder: "Anyone" }));

/** @param {Params} params */
export const operationField = ({ op }) => field("Operation", select("op", op, OPERATIONS));

/** @param {Params} params */
export const columnField = ({ column }) => field("Changed column", input("column", column, { placeholder: "Any" }));
