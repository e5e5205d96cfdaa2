/** @import { AdminEvent, ViewContext } from "../lib/types.js" */
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { isObject } from "../lib/json.js";
import { actorName } from "../ui/changes.js";
import { empty } from "../ui/feedback.js";
import { dataTable, page, time } from "../ui/layout.js";
import { PAGE_SIZE, paged } from "../ui/paged.js";
import { full } from "../ui/values.js";

/** @param {ViewContext} context */
export const adminEvents = ({ signal }) =>
  page(
    { title: "Admin log", lead: "Changes to tracking, retention, collections and keys, and every revert and erasure." },
    paged(
      (cursor) => get("admin-events", { cursor, limit: PAGE_SIZE }, signal),
      (all) => (all.length ? list(all) : empty("Nothing on record yet", "What admins do to Tidemark is listed here.")),
    ),
  );

/** @param {AdminEvent[]} events */
const list = (events) =>
  dataTable(
    "Admin events",
    [
      ["When", ({ at }) => time(at)],
      ["By", actorName],
      ["Action", ({ action }) => h("code", {}, action)],
      [
        "Subject",
        ({ subject, details }) => [
          isObject(details) && typeof details.name === "string" && h("strong", {}, details.name),
          subject,
        ],
      ],
      ["Details", ({ details }) => details !== null && h("details", {}, h("summary", {}, "Show"), full(details))],
    ],
    events,
  );
