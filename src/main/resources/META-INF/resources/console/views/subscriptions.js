/** @import { Subscription, ViewContext } from "../lib/types.js" */
import { forPeople } from "../lib/advice.js";
import { call, get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { roughly, sentence } from "../lib/format.js";
import { confirmChange } from "../ui/dialog.js";
import { empty, notice } from "../ui/feedback.js";
import { timeField } from "../ui/filters.js";
import { button, field, select, typed } from "../ui/forms.js";
import { gapNotices } from "../ui/gaps.js";
import { badge, card, facts, muted, page, time } from "../ui/layout.js";

const TONES = {
  active: "good",
  snapshotting: "info",
  incomplete: "warn",
  retrying: "warn",
  paused: "neutral",
  failed: "bad",
};

/** @param {ViewContext} context */
export async function subscriptions({ signal }) {
  const { items } = await get("subscriptions", {}, signal);
  return page(
    { title: "Subscriptions", lead: "Where changes are sent, and how far behind each receiver is." },
    items.length
      ? items.map(subscriptionCard)
      : empty("No subscriptions yet", "Add one to your configuration to send changes to a webhook or to Kafka."),
  );
}

/** @param {Subscription} subscription */
function subscriptionCard(subscription) {
  const { name, definition, state, lag, deliveredAt, gaps } = subscription;
  const { tables, schema, collection, webhook, kafka } = definition;
  const scope = schema ? `The schema ${schema}` : collection ? `The collection ${collection}` : "Every table";
  return card(
    name,
    facts([
      ["State", badge(sentence(state), TONES[state])],
      ["Lag", lag.since ? [roughly(lag.seconds), muted([" since ", time(lag.since)])] : "None"],
      ["Last delivery", deliveredAt ? time(deliveredAt) : "Never"],
      ["Sends", tables?.length ? tables.join(", ") : scope],
      ["To", webhook?.url ?? (kafka ? `Kafka at ${kafka.bootstrapServers}` : "A consumer that reads it")],
    ]),
    lastError(subscription),
    gapNotices(gaps ?? []),
    h(
      "div",
      { class: "cluster" },
      ["paused", "failed", "incomplete"].includes(state) && button("Resume…", () => resume(subscription)),
      state !== "paused" && button("Pause…", () => pause(name)),
      button("Rewind…", () => rewind(subscription)),
    ),
  );
}

/**
 * The error stays on record after the receiver has recovered, so the state says whether it still matters.
 * @param {Subscription} subscription
 */
function lastError({ lastError, state }) {
  if (!lastError) return null;
  const when = h("p", { class: "muted" }, time(lastError.at));
  const tone = ["failed", "retrying", "incomplete"].includes(state) ? "warn" : "info";
  return notice(tone, `Last error: ${sentence(lastError.code)}`, h("p", {}, forPeople(lastError.message)), when);
}

/** @param {string} name */
const pathOf = (name) => `subscriptions/${encodeURIComponent(name)}`;

/** @type {(name: string, action: string, body?: object) => Promise<unknown>} */
const post = (name, action, body) => call("POST", `${pathOf(name)}/${action}`, { body });

/** @param {string} name */
function pause(name) {
  confirmChange(
    { title: `Pause ${name}?`, submit: "Pause", done: "Paused.", action: () => post(name, "pause") },
    h("p", {}, "Nothing is sent until you resume it. What it has yet to get is kept for it, up to its longest lag."),
  );
}

/** @param {Subscription} subscription */
function resume({ name, state, lastError }) {
  const expired = state === "failed" && lastError?.code === "token_expired";
  const action = () => call("POST", `${pathOf(name)}/resume`, { query: { partial: expired || undefined } });
  const effect = expired
    ? "Some of what it had yet to get is gone. It goes on with what is kept. To make its copy whole, rewind to a snapshot."
    : state === "incomplete"
      ? "This accepts the gaps that it met."
      : "It goes on from where it stopped.";
  confirmChange({ title: `Resume ${name}?`, submit: "Resume", done: "Resumed.", action }, h("p", {}, effect));
}

/** @param {Subscription} subscription */
function rewind({ name, state, lastError }) {
  const skipTo = state !== "active" && lastError?.skipTo;
  /** @type {[string, string][]} */
  const places = [
    ["time", "Resend from a time"],
    ["snapshot", "Resend every row"],
    ["now", "Skip all that is waiting"],
  ];
  if (skipTo) places.push([skipTo, "Skip the change that is too large"]);
  const place = select("place", "time", places);
  const at = timeField("Time", "at", "-PT1H");
  place.addEventListener("change", () => (at.hidden = place.value !== "time"));

  /** @param {FormData} data */
  function action(data) {
    if (place.value !== "time") return post(name, "rewind", { to: place.value });
    if (!typed(data, "at")) throw new Error("Give the time to go back to.");
    return post(name, "rewind", { to: new Date(typed(data, "at")).toISOString() });
  }

  confirmChange(
    { title: `Rewind ${name}`, submit: "Rewind", done: "Rewound.", action },
    field("What to do", place, "What is skipped is never sent."),
    at,
  );
}
