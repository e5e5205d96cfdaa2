/** @import { TableInfo } from "../lib/types.js" */
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { duration, moment, sentence } from "../lib/format.js";
import { href } from "../lib/route.js";
import { isAdmin } from "../lib/session.js";
import { confirmChange } from "../ui/dialog.js";
import { empty } from "../ui/feedback.js";
import { checkbox } from "../ui/forms.js";
import { badge, linkButton, muted } from "../ui/layout.js";

const STATUS_TONES = {
  capturing: "good",
  interrupted: "bad",
  suspended: "warn",
  dropped: "warn",
  untracked: "neutral",
};

/** @type {Partial<Record<string, string>>} */
const LEFT_OUT = {
  table: "Left out",
  schema: "Left out by the schema",
  inherited: "Left out, as in another table",
  secret: "Secret",
  derived: "Made from a column that is left out",
  not_included: "Not included",
  virtual: "Not stored",
};

/** @param {string} reason */
export const leftOutBadge = (reason) => badge(LEFT_OUT[reason] ?? sentence(reason), "warn");

/**
 * How long a table's history is kept, and on whose word.
 * @param {TableInfo} info
 */
export const keptFor = ({ effectiveRetention, options, optionSources, grace }) => [
  effectiveRetention && duration(effectiveRetention),
  " ",
  source(optionSources?.retention),
  " ",
  options?.hold && badge("On hold", "info"),
  grace && h("small", { class: "line" }, `Cleanup keeps to ${duration(grace.retention)} until ${moment(grace.until)}.`),
];

/** @param {"table" | "schema" | "default" | undefined} origin */
export const source = (origin) =>
  origin && origin !== "table" && muted(origin === "schema" ? "from the schema" : "default");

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
    h("p", { class: "muted" }, "Its options are kept, and apply again if you resume."),
    checkbox("Also delete the history now, for good", { name: "purge" }),
  );
}
