import { fill, h } from "../lib/dom.js";
import { button } from "./forms.js";

/**
 * A progress bar with a button that cancels, shown while long work runs.
 * @param {AbortSignal} leaving also cancels
 */
export function task(leaving) {
  const element = h("div", { class: "stack" });

  /**
   * @template Result
   * @param {(onProgress: (label: string, share?: number) => void, signal: AbortSignal) => Promise<Result>} work
   * @returns {Promise<Result | undefined>} nothing if it was cancelled
   */
  async function run(work) {
    const cancelling = new AbortController();
    const signal = AbortSignal.any([leaving, cancelling.signal]);
    const bar = h("progress", { "aria-label": "Progress" });
    const status = h("span", { class: "muted" }, "Starting…");
    const cancel = button("Cancel", () => cancelling.abort());
    fill(element, bar, h("div", { class: "cluster" }, cancel, status));
    try {
      return await work((label, share) => {
        fill(status, label);
        if (share !== undefined) bar.value = share;
      }, signal);
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    } finally {
      fill(element);
    }
  }

  return { element, run };
}
