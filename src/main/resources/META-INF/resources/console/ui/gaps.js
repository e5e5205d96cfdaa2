/** @import { Gap } from "../lib/types.js" */
import { h } from "../lib/dom.js";
import { count, sentence } from "../lib/format.js";
import { notice } from "./feedback.js";
import { muted, time } from "./layout.js";

const MOST_OPEN = 3;

/** @type {Partial<Record<string, string>>} */
const REASONS = {
  purged: "History was purged",
  before_tracking: "Not yet tracked",
  tracking_stopped: "Tracking was stopped",
  capture_interrupted: "Capture was interrupted",
  values_rewritten: "A migration rewrote values",
  table_dropped: "The table was dropped",
  archived: "It is in the archive, which the timeline and exports of changes read",
  no_key: "It has no key, so no net changes",
};

/** @param {Gap} gap */
export const isLoss = ({ reason }) => reason !== "before_tracking";

/**
 * The stretches that a list cannot speak for. Pages repeat the gaps that lie ahead of them.
 * @param {Gap[]} gaps
 */
export function gapNotices(gaps) {
  const distinct = [...new Map(gaps.map((gap) => [JSON.stringify([gap.table, gap.reason, gap.from]), gap])).values()];
  const losses = distinct.filter(isLoss);
  const starts = distinct.filter((gap) => !isLoss(gap));
  const lines = (/** @type {Gap[]} */ some) => h("ul", { class: "gaps" }, some.map(gapLine));
  /** @type {(summary: string, some: Gap[]) => HTMLElement} */
  const folded = (summary, some) => h("details", {}, h("summary", {}, summary), lines(some));
  return [
    losses.length > 0 &&
      notice(
        "warn",
        `This history has ${count(losses.length, "gap")}`,
        losses.length > MOST_OPEN ? folded("Show them", losses) : lines(losses),
      ),
    starts.length > 0 && folded(`Tracking of ${count(starts.length, "table")} began within this range`, starts),
  ];
}

/** @param {Gap} gap */
function gapLine({ table, from, to, reason, columns }) {
  const when =
    from && from === to
      ? [" at ", time(from)]
      : [from && " from ", from && time(from), to && " until ", to && time(to)];
  return h(
    "li",
    {},
    h("bdi", {}, table),
    ": ",
    REASONS[reason] ?? sentence(reason),
    columns && ` (${columns.join(", ")})`,
    muted(when),
  );
}
