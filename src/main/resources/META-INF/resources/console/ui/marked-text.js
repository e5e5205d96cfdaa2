import { diffArrays } from "../../webjars/diff/5.1.0/lib/index.es6.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { button } from "./forms.js";
import { expandable } from "./values.js";

/** Comparing takes time by the square of this. Texts that differ more have little in common to show. */
const MOST_CHANGED_WORDS = 500;
const CONTEXT_LENGTH = 120;

/** @param {string} text */
const words = (text) => text.match(/[\p{L}\p{N}\p{M}]+|[^]/gu) ?? [];

/**
 * Makes spaces and line breaks visible.
 * @param {string} text
 */
export const withVisibleSpace = (text) =>
  text.replace(/\s/g, (space) => ({ " ": "·", "\n": "↵", "\r": "␍", "\t": "⇥" })[space] ?? "␣");

/**
 * Two texts, each with the words marked that the other lacks.
 * @param {string} before
 * @param {string} after
 */
export function markedTexts(before, after) {
  const parts = diffArrays(words(before), words(after), { maxEditLength: MOST_CHANGED_WORDS }) ?? [
    { value: [before], removed: true },
    { value: [after], added: true },
  ];
  const side = (/** @type {"del" | "ins"} */ mark) =>
    h(
      "bdi",
      { class: "value full" },
      parts
        .filter(({ added, removed }) => !(mark === "del" ? added : removed))
        .map(({ value, added, removed }) => {
          const text = value.join("");
          return added || removed
            ? h(mark, {}, expandable(text.replace(/^\s+|\s+$/g, withVisibleSpace)))
            : folded(text);
        }),
    );
  return [side("del"), side("ins")];
}

/** @param {string} unchanged */
function folded(unchanged) {
  if (unchanged.length < 3 * CONTEXT_LENGTH) return unchanged;
  const label = `… ${count(unchanged.length - 2 * CONTEXT_LENGTH, "unchanged character")} …`;
  /** @type {HTMLElement} */
  const element = h(
    "span",
    {},
    unchanged.slice(0, CONTEXT_LENGTH),
    button(label, () => (element.textContent = unchanged), "quiet"),
    unchanged.slice(-CONTEXT_LENGTH),
  );
  return element;
}
