/** @import { Locator, BrowserContextOptions } from "playwright-core" */
/** @import { TestContext } from "node:test" */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { chromium, firefox } from "playwright-core";

/** @param {string} name */
export function setting(name) {
  return process.env[name] ?? assert.fail(`${name} is not set. Run .ci/suites/30-console, which starts the service.`);
}

export const origin = setting("TIDEMARK_URL");
export const adminKey = setting("TIDEMARK_ADMIN_KEY");
export const PHONE = { viewport: { width: 375, height: 740 }, hasTouch: true };

/** Firefox reports this like an uncaught error, even where the page has caught it. */
const BROKEN_BODY = /Failed to read data from the ReadableStream/;

/** @param {string} program */
const installed = (program) => execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();

const inFirefox = process.env.CONSOLE_TEST_BROWSER === "firefox";

/** Firefox sends no event when a page saves a blob, so tests look here. */
export const downloadsPath = mkdtempSync(join(tmpdir(), "tidemark-downloads-"));

// Playwright's own Firefox is a patched build. This channel drives the stock one, over WebDriver BiDi. Playwright is
// pinned, since from 1.65 it sends a command that Firefox ESR does not have.
export const browser = await (inFirefox
  ? firefox.launch({
      downloadsPath,
      channel: "moz-firefox",
      executablePath: installed("firefox-esr"),
      firefoxUserPrefs: { "ui.prefersReducedMotion": 1 },
    })
  : chromium.launch({
      downloadsPath,
      executablePath: installed("chromium"),
      args: ["--disable-gpu", "--disable-quic"],
    }));
after(async () => {
  await browser.close();
  rmSync(downloadsPath, { recursive: true, force: true });
});

/** @param {string} statements */
export function sql(statements) {
  const flags = ["--no-psqlrc", "--quiet", "--tuples-only", "--no-align", "--set=ON_ERROR_STOP=1"];
  return execFileSync("psql", [...flags, setting("CONSOLE_TEST_DATABASE")], {
    input: statements,
    encoding: "utf8",
  }).trim();
}

/**
 * Commits a transaction in an actor's name.
 * @param {string} actor
 * @param {string} statements
 */
export const write = (actor, statements) =>
  sql(`begin; select set_config('tidemark.actor', $actor$${actor}$actor$, true); ${statements}; commit;`);

/**
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body]
 */
export async function api(method, path, body) {
  const headers = { Authorization: `Bearer ${adminKey}`, "Content-Type": "application/json" };
  const response = await fetch(`${origin}/v1/${path}`, { method, headers, body: JSON.stringify(body) });
  const text = await response.text();
  assert.ok(response.ok, text);
  return JSON.parse(text || "null");
}

export const uniqueName = () => `t_${randomUUID().slice(0, 8)}`;

/** @param {string} columns */
export function createTable(columns = "id int primary key, note text") {
  const table = `public.${uniqueName()}`;
  sql(`create table ${table} (${columns})`);
  return table;
}

/** @param {string} [columns] */
export async function trackedTable(columns) {
  const table = createTable(columns);
  await api("PUT", `tables/${table}`);
  return table;
}

/**
 * Opens a view in a new tab and signs in, unless `key` is null. The test fails if the page throws, breaks its
 * content security policy, calls another host or puts the key in a URL.
 * @param {TestContext} t
 * @param {string} route
 * @param {BrowserContextOptions & {key?: string | null}} [options]
 */
export async function open(t, route, { key = adminKey, ...options } = {}) {
  const context = await browser.newContext({
    viewport: { width: 1360, height: 860 },
    locale: "en-GB",
    timezoneId: "Asia/Kolkata",
    reducedMotion: "reduce",
    ...options,
  });
  // Firefox cannot be told the system's theme, so there the console's own switch is set.
  if (inFirefox && options.colorScheme === "dark")
    await context.addInitScript(() => location.host && localStorage.setItem("tidemark.theme", "dark"));
  const page = await context.newPage();
  page.setDefaultTimeout(20_000);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => BROKEN_BODY.test(String(error.stack)) || faults.push(String(error.stack)));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => {
    const url = new URL(request.url());
    if (url.origin !== origin || url.href.includes(key ?? adminKey)) faults.push(`Requested ${url}`);
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });

  await page.goto(`${origin}/#/${route}`);
  const tab = {
    page,
    /** @param {string} name */
    press: (name) => page.getByRole("button", { name, exact: true }).last().click(),
    /** @param {string} name */
    follow: (name) => page.getByRole("link", { name, exact: true }).first().click(),
    /** @param {string} label */
    field: (label) => page.getByLabel(label, { exact: true }),
    /** @param {string | RegExp} text */
    see: (text) => page.getByText(text).first().waitFor(),
    /** Waits until all parts of the view have loaded. */
    settled: () =>
      page.waitForFunction(() => document.querySelector(".page") && !document.querySelector("[aria-busy]")),
    /** @param {string} next */
    async visit(next) {
      await page.evaluate(async (hash) => {
        if (location.hash === hash) return;
        const routed = new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
        location.hash = hash;
        await routed;
      }, `#/${next}`);
      await tab.settled();
    },
  };
  if (key !== null) {
    await tab.field("API key").fill(key);
    await page.keyboard.press("Enter");
    await tab.settled();
  }
  return tab;
}

/**
 * Waits for exactly this many matches.
 * @param {Locator} locator
 * @param {number} count
 */
export async function expectCount(locator, count) {
  if (count) await locator.nth(count - 1).waitFor();
  await locator.nth(count).waitFor({ state: "detached" });
}
