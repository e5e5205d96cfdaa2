/** @import { Reads } from "../lib/types.js" */
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { endedBecause, startSession } from "../lib/session.js";
import { notice } from "../ui/feedback.js";
import { actionForm, field, input, typed } from "../ui/forms.js";
import { brand } from "../ui/shell.js";

export function signIn() {
  const secret = input("key", "", { type: "password", required: true, autocomplete: "current-password" });
  const form = actionForm(
    { submit: "Sign in", action: (data) => enter(typed(data, "key").replace(/^Bearer\s+/i, "")) },
    field("API key", secret, "An admin or auditor key. It stays in this tab until you close it."),
  );
  const outdated = h("p", {}, "It would round large numbers. Use Chrome 123, Firefox 135, Safari 18.4 or later.");
  return h(
    "main",
    { class: "sign-in" },
    h(
      "div",
      { class: "card stack" },
      brand(),
      h(
        "div",
        {},
        h("h1", {}, "Sign in"),
        h("p", { class: "muted" }, "See who changed what, and what it said before."),
      ),
      endedBecause && notice("info", "You were signed out", h("p", {}, endedBecause)),
      "rawJSON" in JSON ? form : notice("bad", "This browser is too old", outdated),
    ),
  );
}

/** @param {string} key */
async function enter(key) {
  if (!/^[ -~]+$/.test(key)) throw new Error("That is not an API key: it is blank or holds a character outside ASCII.");
  const { keyId, name, role, tables, schemas } = /** @type {Reads["me"]} */ (await call("GET", "me", { key }));
  startSession({ key, keyId, name, role, restricted: tables.length + schemas.length > 0 });
}
