/** @import { Erasure, Row, TableInfo } from "../lib/types.js" */
import { call, get, tablesWithHistory } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { refresh } from "../lib/route.js";
import { openDialog } from "../ui/dialog.js";
import { deferred, notice } from "../ui/feedback.js";
import { actionForm, button, checkbox, field, input, typed } from "../ui/forms.js";
import { dataTable, muted } from "../ui/layout.js";
import { entryCount } from "./purge-preview.js";
import { keyText, rowLink } from "../ui/values.js";

const MOST_LOOKED_AT = 1000;

/** @type {Partial<Record<string, string>>} */
const PARTS = { $key: "the key", $actor: "the actor", $context: "the context" };

/**
 * Forgets a row or a person: a choice, a preview, a confirmation and a report.
 * @param {TableInfo} info
 * @param {Row} key
 * @param {AbortSignal} signal
 */
export function erase(info, key, signal) {
  const dialog = openDialog("Erase values from this row's history?", (close) =>
    deferred(async () => {
      const [dropped, related] = await Promise.all([droppedColumns(info, signal), relatedTables(info, key, signal)]);
      const preview = h("div", { class: "stack", role: "status" });
      let previewed = "";

      /** @param {FormData} data */
      async function action(data) {
        const body = request(info, key, related, data);
        const dryRun = JSON.stringify(body) !== previewed;
        const answer = /** @type {Erasure} */ (await call("POST", "erasures", { body, query: { dryRun } }));
        if (dryRun) {
          previewed = JSON.stringify(body);
          fill(preview, report(answer));
          submitAs("Erase for good", "danger");
        } else {
          dialog.addEventListener("close", refresh);
          form.replaceWith(
            h("div", { class: "stack" }, report(answer), h("div", {}, button("Done", close, "primary"))),
          );
          dialog.querySelector("button")?.focus();
        }
      }

      const form = actionForm(
        { submit: "Preview", action, beside: button("Cancel", close) },
        h("p", {}, "This cannot be undone, and is itself put on record. Your tables and backups stay as they are."),
        choices(info, key, dropped, related),
        preview,
      );
      /** @type {(label: string, tone: string) => void} */
      const submitAs = (label, tone) => {
        const submitter = form.querySelector("button:not([type])");
        if (submitter) fill(submitter, label).className = tone;
      };
      form.addEventListener("input", () => {
        previewed = "";
        fill(preview);
        submitAs("Preview", "primary");
      });
      return form;
    }),
  );
}

/**
 * @param {TableInfo} info
 * @param {AbortSignal} signal
 */
async function droppedColumns({ table, columns }, signal) {
  const { items } = await get("ddl", { table, order: "desc", limit: MOST_LOOKED_AT }, signal);
  const names = items.flatMap(({ diff }) => diff?.dropped ?? []).map(({ name }) => name);
  return [...new Set(names)].filter((name) => !columns.some((column) => column.name === name));
}

/**
 * @param {TableInfo} info
 * @param {Row} key
 * @param {AbortSignal} signal
 */
async function relatedTables({ table }, key, signal) {
  const query = { table, key: JSON.stringify(key), related: true, order: "desc", limit: MOST_LOOKED_AT };
  const [{ items }, tables] = await Promise.all([get("changes", query, signal), tablesWithHistory(signal)]);
  const names = new Set(items.map((entry) => entry.table));
  return tables.filter((other) => other.table !== table && names.has(other.table));
}

/**
 * @param {TableInfo} info
 * @param {Row} key
 * @param {string[]} dropped
 * @param {TableInfo[]} related
 */
const choices = ({ columns }, key, dropped, related) => [
  h(
    "fieldset",
    {},
    h("legend", {}, "What to erase"),
    columns.map(({ name }) => !Object.hasOwn(key, name) && checkbox(name, { name: "column", value: name })),
    dropped.map((name) => checkbox([name, " ", muted("dropped")], { name: "column", value: name })),
    checkbox(["The key, ", keyText(key), " ", muted("once the row is deleted")], { name: "key" }),
    checkbox("The actor and context of its changes", { name: "authors" }),
  ),
  ...related.map((other, index) =>
    h(
      "fieldset",
      {},
      h("legend", {}, `In the rows of ${other.table} that refer to it`),
      other.columns.map(
        ({ name }) => !other.key?.includes(name) && checkbox(name, { name: `related${index}`, value: name }),
      ),
    ),
  ),
  field("Their name as actor", input("actor", "", { placeholder: "None" }), "It is erased from every table's history."),
  field(
    "Had this key before version",
    input("keyBeforeVersion", "", { type: "number", min: "1" }),
    "Only if an erasure asked for keyBeforeVersion. Enter it on the page of the row's earlier key.",
  ),
];

/**
 * @param {TableInfo} info
 * @param {Row} key
 * @param {TableInfo[]} related
 * @param {FormData} data
 */
function request({ table }, key, related, data) {
  const chosen = related
    .map((other, index) => /** @type {const} */ ([other.table, data.getAll(`related${index}`)]))
    .filter(([, columns]) => columns.length);
  return {
    table,
    key,
    columns: data.getAll("column"),
    eraseKey: data.has("key"),
    eraseActor: data.has("authors"),
    eraseContext: data.has("authors"),
    related: chosen.length ? Object.fromEntries(chosen) : undefined,
    actor: typed(data, "actor") || undefined,
    keyBeforeVersion: Number(typed(data, "keyBeforeVersion")) || undefined,
  };
}

/**
 * What goes, and what is left.
 * @param {Erasure} erasure
 */
function report({ dryRun, entries, tables, stillLive, live, keysWithoutHistory, warnings }) {
  const where = live.map(({ table, key, columns }) =>
    h("p", {}, table, " ", key && rowLink({ table }, key), `: ${columns.join(", ")}`),
  );
  return [
    entries
      ? notice(dryRun ? "info" : "good", `${entryCount(entries)} ${dryRun ? "would lose" : "lost"} values`)
      : notice(
          "warn",
          "Nothing matches",
          keysWithoutHistory.length > 0 && h("p", {}, "No entry has this key. Check its spelling."),
        ),
    entries > 0 &&
      dataTable(
        "Erased values",
        [
          ["Table", ({ table }) => table ?? "Schema changes"],
          ["Reach", (part) => `${count(part.rows, "row")}, ${entryCount(part.entries)}`],
          ["Erased", ({ erased }) => erased.map((name) => PARTS[name] ?? name).join(", ")],
        ],
        tables,
      ),
    stillLive &&
      notice(
        "warn",
        "Your tables still hold these values",
        where,
        h("p", {}, "Change them first, or the next write logs them again."),
      ),
    stillLive === null && notice("warn", "Could not check whether your tables still hold these values"),
    ...warnings.map((warning) => notice("warn", "Something may be left", h("p", {}, warning))),
  ];
}
