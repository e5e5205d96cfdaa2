/** @import { Query } from "../lib/route.js" */
/** @import { Entry } from "../lib/types.js" */
import { fill, h } from "../lib/dom.js";
import { followChanges } from "../lib/live.js";
import { refresh } from "../lib/route.js";
import { failedRead, notice } from "./feedback.js";
import { button } from "./forms.js";
import { badge } from "./layout.js";

/** A busy database would otherwise grow the page without end. */
const MOST_ENTRIES = 1000;

/**
 * Feeds new entries to `onEntries`, with a status and a button that pauses. Resuming delivers what was missed.
 * @param {Query} filters
 * @param {string} since
 * @param {(entries: Entry[]) => void} onEntries
 * @param {AbortSignal} signal
 */
export function liveToggle(filters, since, onEntries, signal) {
  const position = { since };
  const status = h("span", { role: "status" });
  const problem = h("div", {});
  let pausing = new AbortController();
  let received = 0;
  const toggle = button("Pause", () => (pausing.signal.aborted ? resume() : pause()));

  function pause() {
    pausing.abort();
    fill(status, badge("Paused", "neutral"));
    fill(toggle, "Resume");
  }

  /** @param {HTMLElement} reason */
  function stop(reason) {
    pause();
    toggle.hidden = true;
    fill(problem, reason);
  }

  /** @param {Entry[]} entries */
  function receive(entries) {
    onEntries(entries);
    received += entries.length;
    if (received < MOST_ENTRIES) return;
    const advice = h("p", {}, "Newer changes are not shown. Filter them to follow along for longer.");
    stop(
      notice("info", `Paused after ${received.toLocaleString()} changes`, advice, button("Show the latest", refresh)),
    );
  }

  function resume() {
    pausing = new AbortController();
    fill(toggle, "Pause");
    const onConnected = (/** @type {boolean} */ connected) =>
      void fill(status, connected ? badge("Live", "good live") : badge("Reconnecting", "warn live"));
    followChanges(
      filters,
      position,
      { onEntries: receive, onConnected },
      AbortSignal.any([signal, pausing.signal]),
    ).catch((error) => stop(failedRead(error)));
  }

  resume();
  return { controls: [status, toggle], problem };
}
