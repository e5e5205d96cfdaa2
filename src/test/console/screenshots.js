// Saves every view to target/console: light and dark, at desktop and phone width. readme.png is the one for docs/console.png.
import { test } from "node:test";
import { demoRoutes } from "./demo.js";
import { open, PHONE, sql } from "./harness.js";

const directory = `${import.meta.dirname}/../../../target/console`;
const routes = await demoRoutes();
const DARK = { colorScheme: /** @type {const} */ ("dark") };
const looks = { light: {}, dark: DARK, phone: PHONE, "dark-phone": { ...PHONE, ...DARK } };

// Forty seconds of trade, so that the chart has something to draw.
sql(`do $$ declare placed int; begin
  perform setseed(0.3);
  for i in 1..110 loop
    perform set_config('tidemark.actor', 'customer-' || 1 + i % 3, true), set_config('tidemark.context', '{"channel": "web"}', true);
    insert into shop.orders (customer_id) values (1 + i % 3) returning id into placed;
    commit;
    perform set_config('tidemark.actor', 'payments', true), set_config('tidemark.context', '{"batch": 119}', true);
    update shop.orders set status = 'paid' where id = placed;
    commit;
    if i % 9 = 0 then delete from shop.orders where id = placed; commit; end if;
    perform pg_sleep(random() ^ 2);
  end loop;
  perform set_config('tidemark.actor', 'support', true), set_config('tidemark.context', '{"reason": "refund", "ticket": 523}', true);
  update shop.orders set status = 'refunded' where id = placed - 1;
  update shop.products set stock = stock + 2 where sku = 'KETTLE';
end $$`);

test("readme", async (t) => {
  const { page, see } = await open(t, "timeline?table=shop.orders", {
    timezoneId: "UTC",
    viewport: { width: 1280, height: 800 },
  });
  await see("Live");
  await page.screenshot({ path: `${directory}/readme.png` });
});

/** @type {Record<string, string>} the button that shows the rest of a view */
const buttons = {
  timeline: "Add condition…",
  subscriptions: "Rewind…",
  transaction: "Revert…",
  table: "Options…",
  row: "Erase values…",
  collection: "Edit rules…",
  keys: "New key…",
  verify: "Verify the log",
};

for (const [look, options] of Object.entries(looks)) {
  test(look, async (t) => {
    const { page, visit, press, settled } = await open(t, "timeline", options);
    const save = (/** @type {string} */ name) => page.screenshot({ path: `${directory}/${look}-${name}.png` });
    for (const route of routes) {
      const [view = ""] = route.split("?");
      await visit(route);
      await save(view);
      if (!buttons[view]) continue;
      await press(buttons[view]);
      await page.locator("dialog, .notice").last().waitFor();
      await settled();
      await save(`${view}-action`);
    }
    await page.evaluate(() => sessionStorage.clear());
    await page.reload();
    await save("sign-in");
  });
}
