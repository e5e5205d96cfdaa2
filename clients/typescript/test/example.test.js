// SCREENSHOTS=directory saves what the users see.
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
  /** Waits until the elements have exactly these texts. */
  const shows = (selector) => (expected) =>
    page.waitForFunction(
      ([selector, texts]) =>
        [...document.querySelectorAll(selector)].map((found) => found.textContent).join("|") === texts,
      [selector, expected.join("|")],
    );
  const press = (name) => page.getByRole("button", { name }).first().click();
  return {
    page,
    press,
    orders: shows(".order b"),
    tasks: shows("[aria-label=Order] li"),
    failures: shows(".failed li span"),
    sees: (text) => page.getByText(text).first().waitFor(),
    async enter(field, text) {
      await page.getByPlaceholder(field).fill(text);
      await page.getByPlaceholder(field).press("Enter");
    },
    async screenshot(name) {
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, fullPage: true });
    },
  };
}

test("a technician works and reloads offline while a manager changes things", async (t) => {
  const phone = await browser.newContext({ viewport: { width: 390, height: 700 } });
  const desk = await browser.newContext({ viewport: { width: 1000, height: 600 } });
  t.after(() => Promise.all([phone.close(), desk.close()]));
  const [ann, meg] = [await open(phone, "ann"), await open(desk, "meg")];
  await ann.orders(["Leak in the cellar", "Noisy radiator"]);
  await meg.orders(["Leak in the cellar", "Noisy radiator", "Cold shower"]);
  await ann.page.evaluate(() => navigator.serviceWorker.ready);

  await phone.setOffline(true);
  await ann.press("Noisy radiator");
  await ann.press("Close order");
  await ann.enter("New order", "<b>Boiler</b>");
  await ann.tasks(["Call the customer"]);
  await ann.press("Fit Valve (10 left)");
  await ann.press("Fit Pump (1 left)");
  await ann.sees("offline, 4 to send");
  await meg.press("Cold shower");
  await meg.sees("€ 120.50");
  await meg.press("Fit Pump");
  await meg.press("Fit Valve");
  await meg.press("Noisy radiator");
  await meg.tasks(["Bleed it"]);
  await meg.page.getByLabel("Technician").selectOption("Bob");
  await meg.sees(/Bob · .* 0 of 1 done/);
  await meg.sees("online, 0 to send");

  await ann.page.reload();
  await ann.sees("offline, 4 to send");
  await ann.orders(["<b>Boiler</b>", "Leak in the cellar", "Noisy radiator"]);
  await ann.enter("Search orders and tasks", " SEAL");
  await ann.orders(["Leak in the cellar"]);
  await ann.enter("Search orders and tasks", "");
  await ann.press("Boiler");
  await ann.tasks(["Call the customer", "Fit: Valve", "Fit: Pump"]);
  await ann.sees("Fit Valve (9 left)");
  await ann.screenshot("technician-offline");

  await phone.setOffline(false);
  await ann.failures([
    "Close an order. Only its technician can close an order.",
    "New task “Fit: Pump”. That part has run out.",
  ]);
  await ann.orders(["<b>Boiler</b>", "Leak in the cellar"]);
  await ann.tasks(["Call the customer", "Fit: Valve"]);
  await ann.sees("Fit Valve (8 left)");
  await ann.screenshot("technician-failures");
  await ann.press("Close order");
  await meg.sees(/Ann · .* closed/);
  await meg.press("Cold shower");
  await meg.sees("Fit Valve (8 left)");
  await meg.screenshot("manager");
  await ann.page.getByLabel("Keep a whole year").check();
  await ann.orders(["Frozen pipe", "<b>Boiler</b>", "Leak in the cellar"]);

  const stored = await service.sql(
    "select t.title, status from tasks t join work_orders o on o.id = order_id where o.id = 5 order by t.id",
  );
  assert.deepEqual(stored.map(Object.values), [
    ["Call the customer", "closed"],
    ["Fit: Valve", "closed"],
  ]);
});

// G7, G8
test("tabs share a user's file and queue, which outlive the tab that wrote them", async (t) => {
  await service.sql("insert into staff values ('tom', 'Tom', 'technician'), ('eve', 'Eve', 'technician')");
  const context = await browser.newContext();
  t.after(() => context.close());
  const [first, second, stranger] = await Promise.all(["tom", "tom", "eve"].map((user) => open(context, user)));
  for (const tab of [first, second, stranger]) await tab.sees("online, 0 to send");

  await context.setOffline(true);
  await Promise.all([first.enter("New order", "A"), second.enter("New order", "B")]);
  for (const tab of [first, second]) await tab.orders(["A", "B"]);
  await first.enter("New order", "C");
  await first.sees("3 to send");
  await second.orders(["A", "B", "C"]);
  await second.page.getByRole("listitem").filter({ hasText: "“C”" }).getByRole("button").click();
  await first.orders(["A", "B"]);
  await first.enter("New order", "D");
  await first.orders(["A", "B", "D"]);
  await first.page.close();
  await second.orders(["A", "B", "D"]);
  await second.sees("3 to send");

  await context.setOffline(false);
  await second.sees("online, 0 to send");
  await stranger.sees("online, 0 to send");
  await stranger.sees("No orders.");
  const stored = await service.sql("select title from work_orders where technician = 'tom' order by title");
  assert.deepEqual(stored.flatMap(Object.values), ["A", "B", "D"]);
});
