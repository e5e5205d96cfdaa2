/** @import { TableInfo, ViewContext } from "../lib/types.js" */
import { forPeople } from "../lib/advice.js";
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, moment, size } from "../lib/format.js";
import { go, href } from "../lib/route.js";
import { isAdmin } from "../lib/session.js";
import { notice } from "../ui/feedback.js";
import { button } from "../ui/forms.js";
import { badge, card, dataTable, facts, linkButton, muted, page } from "../ui/layout.js";
import { archivedAfter, archivedReach, archivedSize } from "../admin/archive.js";
import { editTracking } from "../admin/tracking-options.js";
import { keptFor, leftOutBadge, source, statusBadge, stopTracking } from "../admin/tracking.js";

const DDL_SOURCES = { event_triggers: "With statements and authors", catalogs: "Effects only" };

/** @param {ViewContext} context */
export async function table({ params, signal }) {
  if (!params.table) throw new Error("This link names no table. Pick one under Tables.");
  const info = await get(`tables/${encodeURIComponent(params.table)}`, {}, signal);
  const scope = { table: info.table };
  const stop = () => stopTracking("tables", info.table, () => go(href("tables")));
  return page(
    {
      title: info.table,
      lead: "How this table is tracked.",
      actions: [
        linkButton("Timeline", href("timeline", scope)),
        linkButton("Rows", href("rows", scope)),
        isAdmin() && button(info.tracked ? "Options…" : "Track…", () => editTracking(info)),
        isAdmin() && info.tracked && button("Stop tracking…", stop, "risky"),
      ],
    },
    info.problem && notice("warn", "Changes are not being captured", h("p", {}, forPeople(info.problem))),
    interruptions(info),
    card(
      "Tracking",
      facts([
        ["Health", statusBadge(info)],
        [
          "Captures",
          [info.options?.capture === "keys" ? "Keys only " : "Values ", source(info.optionSources?.capture)],
        ],
        ["History", info.size && `${count(info.size.entries, "entry", "entries")}, ${size(info.size.bytes)}`],
        ["Kept for", info.effectiveRetention && keptFor(info)],
        ["Archived after", info.effectiveArchiveAfter && archivedAfter(info.effectiveArchiveAfter)],
        ["In the archive", info.archive && archivedSize(info.archive)],
        ["Archive's reach", info.archive && archivedReach(info.archive)],
        ["Schema changes", info.ddlSource && DDL_SOURCES[info.ddlSource]],
      ]),
    ),
    dataTable(
      "Columns",
      [
        ["Column", ({ name }) => [name, info.key?.includes(name) && badge("key", "info")]],
        ["Type", ({ type, generated }) => [h("code", {}, type), generated && muted("generated")]],
        ["In history", ({ leftOut }) => (leftOut ? leftOutBadge(leftOut) : "Captured")],
      ],
      info.columns,
    ),
  );
}

/** @param {TableInfo} info */
function interruptions({ health }) {
  if (!health?.lastInterruptedAt) return null;
  return notice(
    "warn",
    `Capture was interrupted ${count(health.interruptions, "time")}`,
    h("p", {}, `Last on ${moment(health.lastInterruptedAt)}: ${health.lastCause}`),
    h("p", {}, "The timeline names each gap."),
  );
}
