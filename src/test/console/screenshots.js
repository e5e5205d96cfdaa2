// Saves every view to target/console: light, dark and at phone width. readme.png is the one for docs/console.png.
import { test } from "node:test";
import { demoRoutes } from "./demo.js";
import { open, PHONE } from "./harness.js";

const directory = `${import.meta.dirname}/../../../target/console`;
const routes = await demoRoutes();
const looks = { light: {}, dark: { colorScheme: /** @type {const} */ ("dark") }, phone: PHONE };

test("readme", async (t) => {
  const { page, see } = await open(t, "timeline", { timezoneId: "UTC", viewport: { width: 1280, height: 860 } });
  await see("Live");
  await page.screenshot({ path: `${directory}/readme.png` });
});

for (const [look, options] of Object.entries(looks)) {
  test(look, async (t) => {
    const { page, visit } = await open(t, "timeline", options);
    for (const route of routes) {
      await visit(route);
      await page.screenshot({ path: `${directory}/${look}-${route.split("?")[0]}.png` });
    }
  });
}
