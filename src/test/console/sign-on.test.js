/** @import { TestContext } from "node:test" */
/** @import { BrowserContext, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { adminKey, api, browser, open, sql, uniqueName } from "./harness.js";
import { accounts, asked, JWT_SECRET, provider, replicas, serve, site } from "./sign-on-rig.js";

const neighbour = await serve("127.0.0.1", (_, response) => response.end("Another origin of the same site"));

/**
 * @param {Page} page
 * @param {string} name
 */
const press = (page, name) => page.getByRole("button", { name, exact: true }).last().click();

/**
 * @param {Page} page
 * @param {string} text
 */
const see = (page, text) => page.getByText(text).first().waitFor();

/** @param {TestContext} t */
async function visit(t, view = "timeline") {
  const context = await browser.newContext();
  t.after(() => context.close());
  const page = await context.newPage();
  await page.goto(`${site}/#/${view}`);
  return { context, page };
}

/**
 * @param {TestContext} t
 * @param {Parameters<typeof accounts.set>[1] | null} account null for one that the provider refuses
 * @param {string} [view]
 */
async function signIn(t, account, view) {
  const login = uniqueName();
  if (account) accounts.set(login, account);
  const { context, page } = await visit(t, view);
  await press(page, "Sign in with your account");
  await page.getByLabel("Login").fill(login);
  await press(page, "Continue");
  await page.waitForURL((url) => url.origin === site && url.hash !== "");
  return { context, page, login, name: `${login}@example.com` };
}

/** @param {BrowserContext} context */
async function copyCookies(context) {
  const cookies = await context.cookies(`${site}/session`);
  return { Cookie: cookies.map(({ name, value }) => `${name}=${value}`).join("; "), "X-Requested-With": "copy" };
}

/**
 * What each replica answers.
 * @param {Record<string, string>} headers
 */
const statuses = (headers, path = "v1/me", method = "GET") =>
  Promise.all(replicas.map(async (replica) => (await fetch(`${replica}/${path}`, { method, headers })).status));

/** @param {Record<string, string>} headers */
async function untilRefused(headers) {
  while ((await statuses(headers)).some((status) => status !== 401)) await setTimeout(100);
}

test("while the provider is down, the console says so and keys still work", async (t) => {
  provider.down = true;
  t.after(() => void (provider.down = false));
  const { page } = await visit(t);
  await press(page, "Sign in with your account");
  await see(page, "cannot reach your sign-in provider");

  await page.getByLabel("API key").fill(adminKey);
  await press(page, "Sign in");
  await see(page, "admin key");
});

test("an admin signs in with PKCE, returns to the view, and is named in admin events", async (t) => {
  const { context, page, login, name } = await signIn(t, { groups: ["staff", "audit", "admins"] }, "keys");
  assert.equal(asked.at(-1)?.code_challenge_method, "S256");

  await press(page, "New key…");
  await page.getByLabel("Name", { exact: true }).fill(login);
  await press(page, "Create key");
  await see(page, "Copy the key now");

  const events = sql(
    `select action, details ->> 'subject' from tidemark.admin_event where actor = '${name}' order by id`,
  );
  assert.equal(events, `session.start|${login}\nkey.create|`);
  assert.doesNotMatch(JSON.stringify(await api("GET", "keys")), /@example/);
  assert.equal(await page.evaluate(() => document.cookie), "");
  const secondTab = await context.newPage();
  await secondTab.goto(site);
  await see(secondTab, name);
});

test("an auditor reads, and is not named by an unverified address", async (t) => {
  const { context, page, login } = await signIn(t, { groups: "compliance", verified: false }, "keys");
  await see(page, "Only an admin can open this view");

  const headers = await copyCookies(context);
  assert.equal((await (await fetch(`${site}/v1/me`, { headers })).json()).name, login);
  assert.deepEqual(await statuses(headers, "v1/changes?limit=1"), [200, 200]);
  assert.deepEqual(await statuses(headers, "v1/keys"), [403, 403]);
});

test("someone in neither group, or whom the provider refuses, gets nothing", async (t) => {
  for (const account of [{ groups: ["staff"] }, { groups: "former admins" }, {}, null]) {
    const { context, page } = await signIn(t, account);
    await see(page, account ? "in none of the groups" : "cancelled, refused");
    assert.deepEqual(await context.cookies(`${site}/session`), []);
  }
});

test("signing out ends the session on every replica, for copied cookies too", { timeout: 60_000 }, async (t) => {
  const { context, page, name } = await signIn(t, { groups: ["admins"] });
  await see(page, name);
  const copied = await copyCookies(context);
  assert.deepEqual(await statuses(copied), [200, 200]);

  await press(page, "Sign out");
  await see(page, "Sign in with your account");

  await untilRefused(copied);
  assert.deepEqual(await statuses(copied, "session", "POST"), [401, 401]);
  const callback = await fetch(`${site}/session/callback`, { headers: copied, redirect: "manual" });
  assert.deepEqual(callback.headers.getSetCookie(), []);
  assert.deepEqual(await context.cookies(`${site}/session`), []);
  await press(page, "Sign in with your account");
  await page.getByLabel("Login").waitFor();
});

test("a session expires, and is renewed only while its person is in a group", { timeout: 60_000 }, async (t) => {
  const account = { groups: ["admins"], seconds: 3 };
  const { context, page, name } = await signIn(t, account, "keys");
  await see(page, name);
  const headers = await copyCookies(context);

  account.groups = ["audit"];
  await untilRefused(headers);
  await page.reload();
  await see(page, "Only an admin can open this view");

  account.groups = [];
  await untilRefused(headers);
  await page.getByRole("link", { name: "Transactions" }).click();
  await see(page, "Your session has ended");
});

test("a page of another origin cannot use the session", async (t) => {
  const { context, page, name } = await signIn(t, { groups: ["admins"] });
  await see(page, name);

  await page.goto(neighbour);
  await page.evaluate(async (target) => {
    /** @type {RequestInit} */
    const post = { method: "POST", credentials: "include", body: `{"role": "admin"}` };
    const headers = { "X-Requested-With": "console" };
    await Promise.allSettled([
      fetch(`${target}/v1/keys`, { ...post, mode: "no-cors" }),
      fetch(`${target}/v1/keys`, { ...post, headers }),
      fetch(`${target}/session`, { method: "DELETE", credentials: "include", headers }),
    ]);
  }, site);

  assert.equal(sql(`select action from tidemark.admin_event where actor = '${name}'`), "session.start");
  const { Cookie } = await copyCookies(context);
  assert.deepEqual(await statuses({ Cookie }), [401, 401]);
});

test("an end user's JWT is no way into the console", async (t) => {
  const unsigned = [{ alg: "HS256" }, { sub: "ann", groups: ["admins"], exp: 4e9 }]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  const jwt = `${unsigned}.${createHmac("sha256", JWT_SECRET).update(unsigned).digest("base64url")}`;

  const { page } = await visit(t);
  await page.getByLabel("API key").fill(jwt);
  await press(page, "Sign in");
  await see(page, "That is an end user's token");
  assert.deepEqual(await statuses({ Cookie: `tidemark_session=${jwt}`, "X-Requested-With": "x" }), [401, 401]);
  assert.deepEqual(await statuses({ Authorization: `Bearer ${jwt}` }, "session", "POST"), [401, 401]);
});

test("with no issuer there are only keys, which can be given an expiry", async (t) => {
  const { page, field, press, see } = await open(t, "keys");
  const name = uniqueName();
  await press("New key…");
  await field("Name").fill(name);
  await field("Expires").fill("2099-05-06T07:30");
  await press("Create key");
  await press("Done");
  await page.getByRole("row", { name }).locator(`time[datetime="2099-05-06T02:00:00Z"]`).waitFor();

  await press("Sign out");
  await see("API key");
  assert.equal(await page.getByText("Sign in with your account").count(), 0);
});
