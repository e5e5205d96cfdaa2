import assert from "node:assert/strict";
import { after, test } from "node:test";
import { serve, setUp } from "../example/server.js";
import { launchBrowser } from "./support/browser.js";
import { connect } from "./support/service.js";

const service = connect();
await setUp(service);
const { url } = await serve(service);
const browser = await launchBrowser();
after(() => browser.close());

async function open(context, user) {
  const page = await context.newPage();
  page.on("pageerror", (error) => assert.fail(error));
  await page.goto(`${url}?user=${user}`);
  const item = (title) => page.getByRole("listitem").filter({ hasText: title });
  return {
    page,
    item,
    status: (text) => page.getByRole("status").filter({ hasText: text }).waitFor(),
    async add(title) {
      await page.getByLabel("New item").fill(title);
      await page.getByRole("button", { name: "Add" }).click();
    },
    async rename(from, to) {
      page.once("dialog", (dialog) => dialog.accept(to));
      await item(from).getByRole("button", { name: "Rename" }).click();
    },
    /** Waits for exactly these items. A done one starts with "x ". */
    shows: (expected) =>
      page.waitForFunction((json) => {
        const labels = [...document.querySelectorAll("li label")];
        return JSON.stringify(labels.map((label) => (label.control.checked ? "x " : "") + label.textContent)) === json;
      }, JSON.stringify(expected)),
  };
}

async function stored(user) {
  const rows = await service.sql("select * from example.todos where owner = $1 order by created_at", [user]);
  return rows.map(({ title, done }) => (done ? "x " : "") + title);
}

test("two devices converge after one edits and reloads offline", async () => {
  const [phoneContext, laptopContext] = [await browser.newContext(), await browser.newContext()];
  const [phone, laptop] = [await open(phoneContext, "ann"), await open(laptopContext, "ann")];
  for (const title of ["milk", "bread", "eggs"]) await laptop.add(title);
  await phone.shows(["milk", "bread", "eggs"]);
  await phone.page.evaluate(() => navigator.serviceWorker.ready);

  await phoneContext.setOffline(true);
  await phone.item("milk").getByRole("checkbox").check();
  await phone.rename("bread", "rye");
  await phone.add("<b>tea</b>");
  await laptop.rename("milk", "oat milk");
  await laptop.rename("bread", "toast");
  await laptop.item("eggs").getByRole("button", { name: "Delete" }).click();
  await laptop.status("online, 0 to send");

  await phone.page.reload();
  await phone.status("offline, 3 to send");
  await phone.shows(["x milk", "rye", "eggs", "<b>tea</b>"]);
  assert.deepEqual(await stored("ann"), ["oat milk", "toast"]);

  await phoneContext.setOffline(false);
  const merged = ["x oat milk", "toast / rye", "<b>tea</b>"];
  await Promise.all([phone.shows(merged), laptop.shows(merged), phone.status("online, 0 to send")]);
  assert.deepEqual(await stored("ann"), merged);
});

// G7, G8
test("tabs share a user's queue, which outlives the tab that wrote it, and another user sees none of it", async () => {
  const context = await browser.newContext();
  const [first, second] = [await open(context, "bob"), await open(context, "bob")];
  const stranger = await open(context, "eve");
  for (const tab of [first, second, stranger]) await tab.status("online");

  await context.setOffline(true);
  await first.add("one");
  await second.shows(["one"]);
  await second.add("two");
  await first.shows(["one", "two"]);
  await first.page.close();
  await second.status("2 to send");
  await stranger.status("0 to send");

  await context.setOffline(false);
  await second.status("online, 0 to send");
  await stranger.status("online");
  assert.deepEqual(await stored("bob"), ["one", "two"]);
  assert.equal(await stranger.page.getByRole("listitem").count(), 0);
});
