/** @import { Query } from "./route.js" */
/** @import { Entry, Page, Problem } from "./types.js" */
import { ApiError, lines, request } from "./api.js";
import { parseExact } from "./json.js";

const RECONNECT_MILLIS = 1500;

/**
 * Follows the change stream until aborted, and resumes after the last page when the connection breaks.
 * It rejects with any problem that reconnecting would not solve.
 * @param {Query} filters
 * @param {{since: string}} position moved on with every page
 * @param {{onEntries: (entries: Entry[]) => void, onConnected: (connected: boolean) => void}} listener
 * @param {AbortSignal} signal
 */
export async function followChanges(filters, position, { onEntries, onConnected }, signal) {
  while (!signal.aborted) {
    try {
      const query = { ...filters, since: position.since, limit: 100 };
      const response = await request("GET", "changes/stream", { query, accept: "text/event-stream", signal });
      onConnected(true);
      for await (const line of lines(response)) {
        if (!line.startsWith("data:") || signal.aborted) continue;
        const event = /** @type {Page<Entry> | Problem} */ (parseExact(line.slice("data:".length)));
        if ("code" in event) throw new ApiError(event);
        position.since = event.next ?? position.since;
        onEntries(event.items);
      }
    } catch (error) {
      if (error instanceof ApiError && error.problem.status < 429) throw error;
    }
    if (signal.aborted) return;
    onConnected(false);
    await new Promise((resume) => setTimeout(resume, RECONNECT_MILLIS));
  }
}
