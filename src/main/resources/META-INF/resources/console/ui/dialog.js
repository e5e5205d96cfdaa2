/** @import { Content } from "../lib/dom.js" */
/** @import { Action } from "./forms.js" */
import { h } from "../lib/dom.js";
import { refresh } from "../lib/route.js";
import { toast } from "./feedback.js";
import { actionForm, button } from "./forms.js";

/**
 * @param {string} title
 * @param {(close: () => void) => Content} content
 */
export function openDialog(title, content) {
  const dialog = h("dialog", { "aria-label": title });
  dialog.addEventListener("close", () => dialog.remove());
  const body = content(() => dialog.close());
  dialog.append(h("div", { class: "stack" }, h("h2", {}, title), body));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks before a change. Once it is made, says `done` and reloads the view.
 * @param {Action & {title: string, done: string}} change
 * @param {...Content} fields
 */
export function confirmChange({ title, done, action, ...form }, ...fields) {
  openDialog(title, (close) => {
    const run = async (/** @type {FormData} */ data) => {
      const before = location.hash;
      await action(data);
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
