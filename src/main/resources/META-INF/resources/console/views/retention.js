/** @import { Cleanup, ViewContext } from "../lib/types.js" */
import { call, get, tablesWithHistory } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { duration, size } from "../lib/format.js";
import { refresh } from "../lib/route.js";
import { confirmChange, openDialog } from "../ui/dialog.js";
import { deferred, notice, toast } from "../ui/feedback.js";
import { actionForm, button, checkbox, field, input, typed } from "../ui/forms.js";
import { card, dataTable, facts, page } from "../ui/layout.js";
import { archivedAfter, archivedReach, archivedSize, archiveFacts, archiveField } from "../admin/archive.js";
import { entryCount, previewedPut, purgeTable, RETENTION_HINT } from "../admin/purge-preview.js";
import { keptFor, tableLink } from "../admin/tracking.js";

/** @param {ViewContext} context */
export async function retention({ signal }) {
  const [policy, tables] = await Promise.all([get("retention", {}, signal), tablesWithHistory(signal)]);

  function edit() {
    const saving = previewedPut();
    const action = (/** @type {FormData} */ data) =>
      saving.put("retention", {
        retention: typed(data, "retention"),
        archiveAfter: typed(data, "archiveAfter") || "never",
        autoCleanup: data.has("auto"),
      });
    confirmChange(
      { title: "Default retention", submit: "Save", done: "Retention saved.", action },
      field("Keep history for", input("retention", policy.retention, { required: true }), RETENTION_HINT),
      archiveField(policy.archiveAfter, "never"),
      checkbox("Clean up automatically", { name: "auto", checked: policy.autoCleanup }),
      saving.element,
    );
  }

  return page(
    { title: "Retention", lead: "How long history is kept. Schema history and the admin log never expire." },
    h(
      "div",
      { class: "split" },
      card(
        "Default",
        facts([
          ["Kept for", duration(policy.retention)],
          ["Archived after", archivedAfter(policy.archiveAfter)],
          ["Cleanup", policy.autoCleanup ? "Automatic" : "Only on request"],
          ["Size of the log", size(tables.reduce((sum, info) => sum + (info.size?.bytes ?? 0), 0))],
        ]),
        h("div", {}, button("Change…", edit)),
      ),
      card(
        "Cleanup",
        h(
          "p",
          { class: "muted" },
          "Removes the history that has expired, for good. Each purge goes on record, so the log stays verifiable.",
        ),
        h("div", {}, button("Clean up now…", previewCleanup, "risky")),
      ),
    ),
    card(
      "Archive",
      deferred(async () => archiveFacts(await get("archive", {}, signal))),
    ),
    tables.length > 0 &&
      dataTable(
        "Retention by table",
        [
          ["Table", tableLink],
          ["Kept for", keptFor],
          ["Size", (info) => info.size && size(info.size.bytes)],
          ["Archived after", (info) => archivedAfter(info.effectiveArchiveAfter)],
          [
            "In the archive",
            ({ archive }) => archive && [archivedSize(archive), h("small", { class: "line" }, archivedReach(archive))],
          ],
        ],
        tables,
      ),
  );
}

function previewCleanup() {
  const run = async (/** @type {boolean} */ dryRun) =>
    /** @type {Cleanup} */ (await call("POST", "retention/run", { query: { dryRun } }));
  const action = async () => {
    toast(`Removed ${entryCount((await run(false)).entries)}.`);
    refresh();
  };
  openDialog("Clean up now?", (close) =>
    deferred(async () => {
      const report = await run(true);
      if (!report.entries) return [notice("good", "Nothing has expired"), purgeTable(report), button("Close", close)];
      return actionForm(
        { submit: `Delete ${entryCount(report.entries)}`, tone: "danger", action, beside: button("Cancel", close) },
        h("p", {}, "This cannot be undone. It does not wait for the day of grace after a retention was shortened."),
        purgeTable(report),
      );
    }),
  );
}
