/** @import { TableInfo } from "../lib/types.js" */
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { href } from "../lib/route.js";
import { isAdmin } from "../lib/session.js";
import { confirmChange } from "./dialog.js";
import { empty } from "./feedback.js";
import { checkbox, field, input, select, typed } from "./forms.js";
import { badge, linkButton, muted } from "./layout.js";

const STATUS_TONES = {
  capturing: "good",
  interrupted: "bad",
  suspended: "warn",
  dropped: "warn",
  untracked: "neutral",
};

export const RETENTION_HINT = "An ISO 8601 duration such as P90D or P7Y, or forever.";

/** @param {TableInfo} info */
export const statusBadge = ({ status }) => badge(sentence(status), STATUS_TONES[status]);

/** @param {{table: string}} named */
export const tableLink = ({ table }) => h("a", { href: href("table", { table }) }, table);

export const nothingTracked = () =>
  isAdmin()
    ? empty(
        "No tables are tracked yet",
        "History starts when you track a table.",
        linkButton("Choose tables", href("tables")),
      )
    : empty("No tables to show", "This key can read no tracked table. Ask an admin to track one or to grant it.");

/**
 * Starts tracking a table, or changes how.
 * @param {TableInfo} info
 */
export function editTracking({ table, tracked, columns, key, options = {} }) {
  const optional = columns.filter(({ name }) => !key?.includes(name));
  const wasKept = (/** @type {string} */ name) =>
    options.includeColumns?.includes(name) ?? !options.excludeColumns?.includes(name);

  /** @param {FormData} data */
  function save(data) {
    const kept = data.getAll("column");
    const left = optional.map(({ name }) => name).filter((name) => !kept.includes(name));
    const body = {
      capture: typed(data, "capture"),
      retention: typed(data, "retention") || undefined,
      key: typed(data, "key") || undefined,
      ...(data.has("future") ? { excludeColumns: left.length ? left : undefined } : { includeColumns: kept }),
    };
    return call("PUT", `tables/${encodeURIComponent(table)}`, { body });
  }

  confirmChange(
    {
      title: tracked ? `Options for ${table}` : `Track ${table}`,
      submit: tracked ? "Save" : "Start tracking",
      done: tracked ? "Options saved." : `Tracking ${table}.`,
      action: save,
    },
    field(
      "Capture",
      select("capture", options.capture, [
        ["rows", "Values before and after each change"],
        ["keys", "Only keys and the names of changed columns"],
      ]),
    ),
    h(
      "fieldset",
      {},
      h("legend", {}, "Columns to capture beside the key"),
      optional.map(({ name, type }) =>
        checkbox([name, " ", muted(type)], { name: "column", value: name, checked: wasKept(name) }),
      ),
      checkbox("Columns that are added later", { name: "future", checked: !options.includeColumns }),
    ),
    field("Keep history for", input("retention", options.retention, { placeholder: "The default" }), RETENTION_HINT),
    field(
      "Key index",
      input("key", options.key, { placeholder: "The primary key" }),
      "A unique index on non-null columns.",
    ),
  );
}

/**
 * @param {"tables" | "schemas"} kind
 * @param {string} name
 * @param {() => void} [afterwards]
 */
export function stopTracking(kind, name, afterwards) {
  confirmChange(
    {
      title: `Stop tracking ${name}?`,
      submit: "Stop tracking",
      tone: "danger",
      done: `No longer tracking ${name}.`,
      action: (data) =>
        call("DELETE", `${kind}/${encodeURIComponent(name)}`, { query: { purge: data.has("purge") } }).then(afterwards),
    },
    h("p", {}, "Changes made from now on are not recorded. The history so far stays readable until it expires."),
    checkbox("Also delete the history now, for good", { name: "purge" }),
  );
}
