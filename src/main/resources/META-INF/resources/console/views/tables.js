/** @import { TableInfo, TrackedSchema, ViewContext } from "../lib/types.js" */
import { call, get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, duration, size } from "../lib/format.js";
import { isAdmin } from "../lib/session.js";
import { confirmChange } from "../ui/dialog.js";
import { deferred, empty } from "../ui/feedback.js";
import { button, field, input, typed } from "../ui/forms.js";
import { badge, dataTable, muted, page } from "../ui/layout.js";
import { editTracking, nothingTracked, statusBadge, stopTracking, tableLink } from "../ui/tracking.js";

/** @param {ViewContext} context */
export async function tables({ signal }) {
  const { items } = await get("tables", {}, signal);
  const none = isAdmin() ? empty("No tables are tracked yet", "Pick one below, or track a schema.") : nothingTracked();
  return page(
    {
      title: "Tables",
      lead: "What is tracked, whether capture is healthy, and how much history each table has.",
      actions: isAdmin() && button("Track a schema…", trackSchema),
    },
    items.length ? trackedList(items) : none,
    isAdmin() && [
      deferred(async () => candidateList((await get("tables", { tracked: false }, signal)).items)),
      deferred(async () => schemaList((await get("schemas", {}, signal)).items)),
    ],
  );
}

/** @param {TableInfo[]} items */
const trackedList = (items) =>
  dataTable(
    "Tracked tables",
    [
      ["Table", tableLink],
      [
        "Health",
        (info) => [
          statusBadge(info),
          info.health?.interruptions ? badge(count(info.health.interruptions, "interruption"), "warn") : null,
        ],
      ],
      ["Captures", captured],
      ["Entries", (info) => info.size?.entries.toLocaleString()],
      ["Size", (info) => info.size && size(info.size.bytes)],
      ["Kept for", (info) => info.effectiveRetention && duration(info.effectiveRetention)],
    ],
    items,
  );

/** @param {TableInfo} info */
function captured({ options, columns }) {
  if (options?.capture === "keys") return "Keys only";
  const kept = columns.filter((column) => column.captured).length;
  return kept === columns.length ? "All columns" : `${kept} of ${columns.length} columns`;
}

/** @param {TableInfo[]} items */
const candidateList = (items) => [
  h("h2", {}, "Not tracked"),
  items.length
    ? dataTable(
        "Tables that are not tracked",
        [
          ["Table", (info) => (info.size ? tableLink(info) : info.table)],
          ["Key", ({ key }) => key?.join(", ") ?? muted("None")],
          ["Tracking", (info) => (info.problem ? muted(info.problem) : button("Track…", () => editTracking(info)))],
        ],
        items,
      )
    : h("p", { class: "muted" }, "The database has no other tables."),
];

/** @param {TrackedSchema[]} items */
const schemaList = (items) =>
  items.length > 0 && [
    h("h2", {}, "Schemas whose new tables are tracked too"),
    dataTable(
      "Tracked schemas",
      [
        ["Schema", ({ schema }) => schema],
        ["Tables", ({ tables }) => tables.length],
        ["Skipped", ({ skipped }) => muted(skipped.map(({ reason }) => reason).join(" ") || "None")],
        ["Tracking", ({ schema }) => button("Stop…", () => stopTracking("schemas", schema), "risky")],
      ],
      items,
    ),
  ];

function trackSchema() {
  confirmChange(
    {
      title: "Track a schema",
      submit: "Start tracking",
      done: "The schema is tracked.",
      action: (data) => call("PUT", `schemas/${encodeURIComponent(typed(data, "schema"))}`),
    },
    field(
      "Schema",
      input("schema", "public", { required: true, pattern: ".*\\S.*" }),
      "All its tables are tracked with all their columns, and so are those created later.",
    ),
  );
}
