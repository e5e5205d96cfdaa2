/** @import { Content } from "../lib/dom.js" */
/** @import { Action } from "./forms.js" */
import { h } from "../lib/dom.js";
import { refresh } from "../lib/route.js";
import { notice, toast } from "./feedback.js";
import { actionForm, button } from "./forms.js";

/**
 * @param {string} title
 * @param {(close: () => void) => Content} content
 */
export function openDialog(title, content) {
  const dialog = h("dialog", { "aria-label": title });
  dialog.addEventListener("close", () => dialog.remove());
  guardEscape(dialog);
  const body = content(() => dialog.close());
  dialog.append(h("div", { class: "stack" }, h("h2", {}, title), body));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Escape is one slip of a finger, so it neither discards what was typed nor hides an action that is running.
 * @param {HTMLDialogElement} dialog
 */
function guardEscape(dialog) {
  const kept = notice("info", "What you typed is still here", h("p", {}, "Cancel discards it."));
  // Not the cancel event, which a browser lets a page refuse only once in a row.
  dialog.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    const typedIn = [...dialog.querySelectorAll("textarea")].find((area) => area.value !== area.defaultValue);
    if (typedIn || dialog.querySelector("[aria-disabled]")) event.preventDefault();
    typedIn?.parentElement?.after(kept);
  });
}

/**
 * Asks before a change. Once it is made, says `done` and reloads the view. An action that
 * resolves to false has more to show first, and keeps the dialog open.
 * @param {Action & {title: string, done: string}} change
 * @param {...Content} fields
 */
export function confirmChange({ title, done, action, ...form }, ...fields) {
  openDialog(title, (close) => {
    const run = async (/** @type {FormData} */ data) => {
      const before = location.hash;
      if ((await action(data)) === false) return;
      close();
      toast(done);
      if (location.hash === before) refresh();
    };
    // Where the change destroys something, a stray Enter must not confirm it.
    const cancel = button("Cancel", close);
    cancel.autofocus = form.tone === "danger";
    return actionForm({ ...form, action: run, beside: cancel }, ...fields);
  });
}
