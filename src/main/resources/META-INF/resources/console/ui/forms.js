/** @import { Attributes, Content } from "../lib/dom.js" */
import { fill, h } from "../lib/dom.js";
import { failure, toast } from "./feedback.js";

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export function field(label, control, hint) {
  if (hint) control.setAttribute("aria-description", hint);
  control.setAttribute("aria-label", label);
  return h("label", { class: "field" }, h("span", {}, label), control, hint && h("small", {}, hint));
}

/**
 * @param {string} name
 * @param {string | undefined} value
 * @param {Attributes} [attributes]
 */
export const input = (name, value, attributes) =>
  h("input", { name, value, autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...attributes });

/**
 * @param {string} name
 * @param {string} text
 * @param {Attributes} [attributes]
 */
export const codeArea = (name, text, attributes) => h("textarea", { name, spellcheck: "false", ...attributes }, text);

/**
 * A value that is not on offer, say from a shared URL, is added, so the control never misstates what is in force.
 * @param {string} name
 * @param {string | undefined} chosen
 * @param {[value: string, label: string][]} options
 */
export function select(name, chosen, options) {
  const offered = !chosen || options.some(([value]) => value === chosen) ? options : [...options, [chosen, chosen]];
  return h(
    "select",
    { name },
    offered.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
}

/**
 * @param {Content} label
 * @param {Attributes} attributes
 */
export const checkbox = (label, attributes) =>
  h("label", { class: "check" }, h("input", { type: "checkbox", ...attributes }), h("span", {}, label));

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {string} [tone] a class name
 */
export const button = (label, action, tone) => h("button", { type: "button", class: tone, onclick: action }, label);

/**
 * @param {string} label
 * @param {() => string} text
 */
export const copyButton = (label, text) =>
  button(label, async () => {
    try {
      await navigator.clipboard.writeText(text());
      toast("Copied.");
    } catch {
      toast("The browser refused the clipboard. Select the text and copy it.");
    }
  });

/**
 * @param {FormData} data
 * @param {string} name
 */
export const typed = (data, name) => String(data.get(name) ?? "").trim();

/**
 * Names separated by commas. A quoted one may hold any.
 * @param {FormData} data
 * @param {string} name
 */
export const typedNames = (data, name) =>
  (typed(data, name).match(/(?:"[^"]*"|[^,])+/g) ?? []).map((part) => part.trim()).filter(Boolean);

/** @typedef {{submit: string, tone?: string, beside?: Content, action: (data: FormData) => Promise<unknown>}} Action */

/**
 * A form that runs one action at a time and shows its failure in place, keeping what was typed.
 * @param {Action} action
 * @param {...Content} fields
 */
export function actionForm({ submit, tone = "primary", beside, action }, ...fields) {
  const problem = h("div", {});
  const submitter = h("button", { class: tone }, submit);
  const form = h("form", { class: "stack" }, ...fields, problem, h("div", { class: "cluster" }, submitter, beside));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    // Not `disabled`, which would drop the keyboard's focus.
    if (submitter.ariaDisabled) return;
    submitter.ariaDisabled = "true";
    submitter.focus();
    // A request that has been sent cannot be called back, so Cancel would promise too much.
    if (beside instanceof HTMLButtonElement) beside.disabled = true;
    fill(problem);
    try {
      await action(new FormData(form));
    } catch (error) {
      fill(problem, failure(error));
    }
    submitter.ariaDisabled = null;
    // A preview or a failure has pushed it down, perhaps out of a long dialog.
    if (form.closest("dialog")) submitter.scrollIntoView({ block: "nearest" });
    if (beside instanceof HTMLButtonElement) beside.disabled = false;
  });
  return form;
}
