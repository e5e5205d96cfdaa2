/** @import { Reads } from "../lib/types.js" */
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { endedBecause, endSession, session, startSession } from "../lib/session.js";
import { askService, comeBack, goToProvider } from "../lib/sign-on.js";
import { notice } from "../ui/feedback.js";
import { actionForm, button, field, input, typed } from "../ui/forms.js";
import { brand } from "../ui/shell.js";

const FAILURES = new Map([
  ["no_group", "Your account is in none of the groups that may use this console. Ask an admin to add it."],
  ["unreachable", "Tidemark cannot reach your sign-in provider. Its log has the cause."],
  ["failed", "The sign-in was cancelled, refused or took too long. If it fails again, Tidemark's log has the cause."],
]);

let singleSignOn = false;
/** @type {string | undefined} */
let failure;

/** Takes up a session that single sign-on has started, in this tab or another. */
export async function resumeSession() {
  failure = FAILURES.get(comeBack() ?? "");
  const service = await askService();
  singleSignOn = service.singleSignOn;
  if (session()?.key) return;
  if (service.started) await identify().catch(() => endSession());
  else if (session()) endSession("Your session has ended.");
}

export function signIn() {
  const secret = input("key", "", { type: "password", required: true, autocomplete: "current-password" });
  const form = actionForm(
    {
      submit: "Sign in",
      tone: singleSignOn ? "" : "primary",
      action: (data) => enter(typed(data, "key").replace(/^Bearer\s+/i, "")),
    },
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
      failure && notice("bad", "You are not signed in", h("p", {}, failure)),
      singleSignOn && button("Sign in with your account", goToProvider, "primary"),
      "rawJSON" in JSON ? form : notice("bad", "This browser is too old", outdated),
    ),
  );
}

/** @param {string} key */
async function enter(key) {
  if (!/^[ -~]+$/.test(key)) throw new Error("That is not an API key: it is blank or holds a character outside ASCII.");
  await identify(key);
}

/** @param {string} [key] */
async function identify(key) {
  const { keyId, name, role, tables, schemas } = /** @type {Reads["me"]} */ (await call("GET", "me", { key }));
  if (role === "user") throw new Error("That is an end user's token. The console takes an admin or auditor key.");
  failure = undefined;
  startSession({ key, keyId, name, role, restricted: tables.length + schemas.length > 0 });
}
