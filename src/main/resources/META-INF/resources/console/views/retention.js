/** @import { Cleanup, ViewContext } from "../lib/types.js" */
import { call, get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count, duration, size } from "../lib/format.js";
import { confirmChange } from "../ui/dialog.js";
import { notice } from "../ui/feedback.js";
import { actionForm, button, checkbox, field, input, typed } from "../ui/forms.js";
import { card, dataTable, facts, muted, page } from "../ui/layout.js";
import { RETENTION_HINT, tableLink } from "../ui/tracking.js";

/** @param {ViewContext} context */
export async function retention({ signal }) {
  const [policy, { items: tables }] = await Promise.all([get("retention", {}, signal), get("tables", {}, signal)]);
  const outcome = h("div", { role: "status" });

  async function cleanUp() {
    const { entries } = /** @type {Cleanup} */ (await call("POST", "retention/run"));
    fill(outcome, notice("good", entries ? `Removed ${count(entries, "entry", "entries")}` : "Nothing had expired"));
  }

  function edit() {
    const action = (/** @type {FormData} */ data) =>
      call("PUT", "retention", { body: { retention: typed(data, "retention"), autoCleanup: data.has("auto") } });
    confirmChange(
      { title: "Default retention", submit: "Save", done: "Retention saved.", action },
      field("Keep history for", input("retention", policy.retention, { required: true }), RETENTION_HINT),
      checkbox("Clean up automatically", { name: "auto", checked: policy.autoCleanup }),
      h("p", { class: "muted" }, "With a shorter time, the next cleanup removes older history for good."),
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
        actionForm({ submit: "Clean up now", tone: "risky", action: cleanUp }, outcome),
      ),
    ),
    tables.length > 0 &&
      dataTable(
        "Retention by table",
        [
          ["Table", tableLink],
          [
            "Kept for",
            (info) => [
              duration(info.effectiveRetention ?? policy.retention),
              !info.options?.retention && muted("default"),
            ],
          ],
          ["Size", (info) => info.size && size(info.size.bytes)],
        ],
        tables,
      ),
  );
}
