/** @import { TableInfo, TrackedSchema, ViewContext } from "../lib/types.js" */
import { forPeople } from "../lib/advice.js";
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, size } from "../lib/format.js";
import { isAdmin } from "../lib/session.js";
import { deferred, empty } from "../ui/feedback.js";
import { button } from "../ui/forms.js";
import { badge, dataTable, muted, page } from "../ui/layout.js";
import { editSchema, editTracking } from "../admin/tracking-options.js";
import { keptFor, leftOutBadge, nothingTracked, statusBadge, stopTracking, tableLink } from "../admin/tracking.js";

const MOST_LISTED = 4;

/** @param {ViewContext} context */
export async function tables({ signal }) {
  const { items } = await get("tables", {}, signal);
  const none = isAdmin() ? empty("No tables are tracked yet", "Pick one below, or track a schema.") : nothingTracked();
  return page(
    {
      title: "Tables",
      lead: "What is tracked, whether capture is healthy, and how much history each table has.",
      actions: isAdmin() && button("Track a schema…", () => editSchema()),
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
      ["Kept for", keptFor],
    ],
    items,
  );

/** @param {TableInfo} info */
function captured({ options, columns }) {
  if (options?.capture === "keys") return "Keys only";
  const left = columns.flatMap(({ name, leftOut }) =>
    leftOut ? h("span", { class: "line" }, name, " ", leftOutBadge(leftOut)) : [],
  );
  if (left.length <= MOST_LISTED) return left.length ? ["All but", ...left] : "All columns";
  return `${columns.length - left.length} of ${columns.length} columns`;
}

/** @param {TableInfo[]} items */
const candidateList = (items) => [
  h("h2", {}, "Not tracked"),
  items.length
    ? dataTable(
        "Tables that are not tracked",
        [
          ["Table", (info) => (info.options ? tableLink(info) : info.table)],
          ["Key", ({ key }) => key?.join(", ") ?? muted("None")],
          [
            "Tracking",
            (info) => (info.problem ? muted(forPeople(info.problem)) : button("Track…", () => editTracking(info))),
          ],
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
        [
          "Skipped",
          ({ skipped }) =>
            skipped.length
              ? skipped.map(({ table, reason }) => h("span", { class: "line" }, table, " ", muted(forPeople(reason))))
              : muted("None"),
        ],
        [
          "Tracking",
          (item) => [
            button("Options…", () => editSchema(item)),
            button("Stop…", () => stopTracking("schemas", item.schema), "risky"),
          ],
        ],
      ],
      items,
    ),
  ];
