/** @import { Cleanup } from "../lib/types.js" */
import { call } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count, duration } from "../lib/format.js";
import { notice } from "../ui/feedback.js";
import { dataTable, time } from "../ui/layout.js";

export const RETENTION_HINT = "An ISO 8601 duration such as P90D, P6M or P7Y, or forever.";

/** @param {number} entries */
export const entryCount = (entries) => count(entries, "entry", "entries");

/**
 * What a cleanup would take from each table.
 * @param {Cleanup} report
 */
export const purgeTable = ({ tables, held }) => [
  tables.length > 0 &&
    dataTable(
      "History that would go",
      [
        ["Table", ({ table }) => table],
        ["Kept for", ({ retention }) => duration(retention)],
        ["Entries", ({ entries }) => entries.toLocaleString()],
        ["Up to", ({ through }) => through && time(through)],
      ],
      tables,
    ),
  held.length > 0 &&
    h("p", { class: "muted" }, `On hold, and left whole: ${held.map(({ table }) => table).join(", ")}`),
];

/** A PUT that may shorten a retention. If that would cost history, the first try only shows how much. */
export function previewedPut() {
  const element = h("div", { class: "stack", role: "status" });
  let previewed = "";

  /**
   * @param {string} path
   * @param {object} body
   * @returns {Promise<boolean>} whether it was saved
   */
  async function put(path, body) {
    const request = JSON.stringify([path, body]);
    if ("retention" in body && request !== previewed) {
      const report = /** @type {Cleanup} */ (await call("PUT", path, { body, query: { dryRun: true } }));
      if (report.entries > 0) {
        previewed = request;
        const advice = "Automatic cleanup waits for a day, so you can still change it back. Confirm again to go ahead.";
        const title = `${entryCount(report.entries)} would be deleted for good`;
        fill(element, notice("warn", title, h("p", {}, advice)), purgeTable(report));
        return false;
      }
    }
    await call("PUT", path, { body });
    return true;
  }

  return { element, put };
}
