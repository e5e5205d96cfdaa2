/** @import { Session } from "./lib/session.js" */
/** @import { ViewContext } from "./lib/types.js" */
import { fill } from "./lib/dom.js";
import { followPlace } from "./lib/place.js";
import { currentRoute, href } from "./lib/route.js";
import { session } from "./lib/session.js";
import { mayOpen, ROUTES } from "./routes.js";
import { empty, failedRead, toasts } from "./ui/feedback.js";
import { linkButton, page } from "./ui/layout.js";
import { applyTheme, shell } from "./ui/shell.js";
import { resumeSession, signIn } from "./views/sign-in.js";

/** @type {ReturnType<typeof shell> | undefined} */
let frame;
let shownView = "";
let leaving = new AbortController();

async function render() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());

  const signedIn = session();
  if (!signedIn) {
    frame = undefined;
    shownView = "";
    document.title = "Sign in · Tidemark";
    fill(document.body, signIn(), toasts).querySelector("input")?.focus();
    return;
  }
  if (!frame) {
    frame = shell(signedIn);
    fill(document.body, frame.element, toasts);
  }

  const { main, markCurrent } = frame;
  const { view, params } = currentRoute();
  markCurrent(ROUTES[view]?.under ?? view);
  main.ariaBusy = "true";
  const content = await load(view, signedIn, { params, signal });
  if (signal.aborted) return;

  // Changing a filter rebuilds the view. The keyboard stays on that filter; on a new view it starts at the heading.
  const focused = view === shownView && document.activeElement?.getAttribute("name");
  fill(main, content).ariaBusy = null;
  const heading = main.querySelector("h1");
  const successor = focused ? main.querySelector(`[name="${CSS.escape(focused)}"]`) : null;
  (successor instanceof HTMLElement ? successor : heading)?.focus({ preventScroll: true });
  if (view !== shownView) scrollTo(0, 0);
  followPlace(main, signal);
  shownView = view;
  document.title = `${heading?.textContent} · Tidemark`;
}

/**
 * @param {string} view
 * @param {Session} signedIn
 * @param {ViewContext} context
 */
async function load(view, signedIn, context) {
  const route = Object.hasOwn(ROUTES, view) ? ROUTES[view] : undefined;
  /** @type {(title: string, reason: string, advice: string) => HTMLElement} */
  const deadEnd = (title, reason, advice) =>
    page({ title, lead: "" }, empty(reason, advice, linkButton("Go to the timeline", href("timeline"))));
  if (!route) return deadEnd("Not found", "There is no such view", "Check that the whole link was copied.");
  if (!mayOpen(route, signedIn)) {
    if (!signedIn.key) return deadEnd("No access", "Only an admin can open this view", "Your account is an auditor's.");
    const needed = route.needs === "admin" ? "an admin key" : "a key that reads every table";
    return deadEnd("No access", "This key cannot open this view", `Sign in with ${needed}.`);
  }
  try {
    return await route.view(context);
  } catch (error) {
    return page({ title: route.menu?.label ?? "Cannot show this", lead: "" }, failedRead(error));
  }
}

applyTheme();
history.scrollRestoration = "manual";
await resumeSession();
addEventListener("hashchange", render);
void render();
