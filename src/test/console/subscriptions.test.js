import assert from "node:assert/strict";
import { on, once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { api, open, trackedTable, uniqueName, write } from "./harness.js";

test("a subscription shows its lag and last error, and is paused, resumed and rewound", async (t) => {
  let status = 500;
  const receiver = createServer(async (request, response) => {
    const body = await text(request);
    response.writeHead(status).end();
    receiver.emit(`answered ${status}`, body);
  }).listen(0, "127.0.0.1");
  await once(receiver, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (receiver.address());
  const [table, name] = [await trackedTable(), uniqueName()];
  await api("PUT", `subscriptions/${name}`, { tables: [table], webhook: { url: `http://127.0.0.1:${port}/` } });
  t.after(() => api("DELETE", `subscriptions/${name}`).finally(() => receiver.close()));
  write("app", `insert into ${table} values (1, 'sent')`);
  // The first failure is on record by the time of the second try.
  await once(receiver, "answered 500");
  await once(receiver, "answered 500");

  const { page, press, field } = await open(t, "subscriptions");
  const card = page.getByRole("region", { name });
  assert.match(await card.innerText(), /Retrying\s+Lag\s+.* since [^]*Last error[^]*500/);

  await card.getByRole("button", { name: "Pause…" }).click();
  await press("Pause");
  await card.getByText("Paused").waitFor();
  status = 204;
  await card.getByRole("button", { name: "Resume…" }).click();
  await Promise.all([once(receiver, "answered 204"), press("Resume")]);
  await card.getByRole("button", { name: "Pause…" }).waitFor();

  await card.getByRole("button", { name: "Rewind…" }).click();
  await field("What to do").selectOption("snapshot");
  const deliveries = on(receiver, "answered 204", { signal: AbortSignal.timeout(20_000) });
  await press("Rewind");
  for await (const [body] of deliveries) if (/"op":"snapshot".*"sent"/.test(body)) break;
});
