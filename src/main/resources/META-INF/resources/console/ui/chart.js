/** @import { Activity, Counts } from "../lib/types.js" */
import { fill, h } from "../lib/dom.js";
import { count, moment } from "../lib/format.js";
import { isLoss } from "./gaps.js";

/** @type {[name: string, amount: (counts: Counts) => number][]} */
const SERIES = [
  ["insert", (counts) => counts.insert],
  ["update", (counts) => counts.update],
  ["delete", (counts) => counts.delete],
  ["other", (counts) => counts.truncate + counts.ddl + counts.reset],
];

const total = (/** @type {Counts} */ counts) => SERIES.reduce((sum, [, amount]) => sum + amount(counts), 0);

/**
 * Changes over time as stacked bars. A click or a drag picks a range; so do the arrow keys, Shift and Enter.
 * @param {Activity} activity
 * @param {(range: {from: string, to: string}) => void} onPick
 * @param {string} [caveat] what to say beside the total
 */
export function activityChart({ buckets, bucketSeconds, total: changes, gaps }, onPick, caveat) {
  const last = buckets.length - 1;
  const peak = Math.max(1, ...buckets.map(total));
  const startOf = (/** @type {number} */ index) => Date.parse(buckets[0]?.at ?? "") + index * bucketSeconds * 1000;
  const losses = gaps.filter(isLoss);
  const inGap = (/** @type {number} */ index) =>
    losses.some(
      ({ from, to }) => (!from || Date.parse(from) < startOf(index + 1)) && (!to || Date.parse(to) >= startOf(index)),
    );
  const bars = buckets.map((bucket, i) => h("div", { class: inGap(i) ? "bar gap" : "bar" }, segments(bucket, peak)));
  const hint = `Tallest bar: ${peak.toLocaleString()}. Click or drag to narrow the range.`;
  const readout = h("span", { class: "readout" }, hint);
  const plot = h(
    "div",
    {
      class: "bars",
      name: "activity",
      tabindex: 0,
      role: "slider",
      "aria-label": "Activity. Arrow keys move, Shift extends, Enter narrows the range.",
      "aria-valuemin": 0,
      "aria-valuemax": last,
      "aria-valuenow": last,
    },
    bars,
  );
  let anchor = last;
  let cursor = last;
  const ends = () => ({ start: Math.min(anchor, cursor), end: Math.max(anchor, cursor) + 1 });

  /** @type {(index: number, extend: boolean) => void} */
  const moveTo = (index, extend) => {
    cursor = Math.max(0, Math.min(last, index));
    if (!extend) anchor = cursor;
    const { start, end } = ends();
    bars.forEach((bar, i) => bar.classList.toggle("selected", i >= start && i < end));
    const inside = buckets.slice(start, end).reduce((sum, bucket) => sum + total(bucket), 0);
    plot.ariaValueNow = String(cursor);
    plot.ariaValueText = `${count(inside, "change")} from ${moment(startOf(start))} to ${moment(startOf(end))}`;
    if (bars.slice(start, end).some((bar) => bar.matches(".gap"))) plot.ariaValueText += ", with a gap";
    fill(readout, plot.ariaValueText);
  };
  const rest = () => {
    bars.forEach((bar) => bar.classList.remove("selected"));
    fill(readout, hint);
  };
  const pick = () =>
    onPick({ from: new Date(startOf(ends().start)).toISOString(), to: new Date(startOf(ends().end)).toISOString() });
  const under = (/** @type {PointerEvent} */ { clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    return Math.floor(((clientX - left) / width) * buckets.length);
  };

  plot.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    plot.setPointerCapture(event.pointerId);
    moveTo(under(event), false);
  });
  plot.addEventListener("pointermove", (event) => moveTo(under(event), plot.hasPointerCapture(event.pointerId)));
  plot.addEventListener("pointerup", (event) => plot.hasPointerCapture(event.pointerId) && pick());
  plot.addEventListener("pointerleave", rest);
  plot.addEventListener("blur", rest);
  plot.addEventListener("keydown", (event) => {
    const target = { ArrowLeft: cursor - 1, ArrowRight: cursor + 1, Home: 0, End: last }[event.key];
    if (event.key === "Enter") pick();
    if (target === undefined) return;
    event.preventDefault();
    moveTo(target, event.shiftKey);
  });

  const legend = SERIES.map(([name]) => h("span", { class: name }, name));
  return h(
    "section",
    { class: "card stack chart", "aria-label": "Activity" },
    h(
      "header",
      {},
      h("h2", {}, count(changes, "change"), " ", h("small", {}, caveat)),
      h("div", { class: "legend cluster" }, legend, losses.length > 0 && h("span", { class: "gap" }, "gap")),
    ),
    plot,
    h("div", { class: "axis" }, h("span", {}, moment(startOf(0))), readout, h("span", {}, moment(startOf(last + 1)))),
  );
}

/**
 * @param {Counts} counts
 * @param {number} peak
 */
function segments(counts, peak) {
  return SERIES.filter(([, amount]) => amount(counts) > 0).map(([name, amount]) => {
    const segment = h("span", { class: name });
    segment.style.height = `${(100 * amount(counts)) / peak}%`;
    return segment;
  });
}
