import { isProvisional, memoryStorage, openStore } from "@tidemark/client";
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { network, service, until } from "./support/todos.js";

/** Orders with tasks, and parts in stock, in a schema of the test's own. */
async function workshop(t, key = "serial") {
  const schema = `shop_${randomBytes(5).toString("hex")}`;
  const [orders, tasks, parts] = ["orders", "tasks", "parts"].map((name) => `${schema}.${name}`);
  await service.sql(`
    create schema ${schema};
    create table ${orders} (id ${key} primary key, owner text default 'ann', title text check (title <> ''), day int);
    create table ${tasks} (id serial primary key, order_id int references ${orders}, title text, hours int);
    create table ${parts} (id int primary key, stock int check (stock >= 0), value numeric(20, 2));
    insert into ${parts} values (1, 10, 9007199254740993.10);
    create function ${schema}.close_order(order_id int, note text) returns void language sql as
      'update ${orders} set title = note where id = order_id'`);
  await service.admin("PUT", `/v1/schemas/${schema}`, {});
  const write = ["insert", "update", "delete"];
  const subset = { anyOf: [{ day: { gte: { param: "from" } } }, { day: { equals: null } }] };
  await service.admin("PUT", `/v1/collections/${schema}`, {
    functions: [`${schema}.close_order`],
    tables: [
      { table: orders, where: { owner: { claim: "sub" } }, subset, write, columns: "all" },
      { table: tasks, where: "all", write },
      { table: parts, where: "all", write: ["update"] },
    ],
  });
  return {
    orders,
    tasks,
    parts,
    closeOrder: `${schema}.close_order`,
    stored: (table) => service.sql(`select * from ${table} order by id`),
    async open(options) {
      const store = await openStore({
        url: service.url,
        collection: schema,
        user: "ann",
        token: () => service.jwt("ann"),
        keys: { [orders]: ["id"], [tasks]: ["id"], [parts]: ["id"] },
        storage: memoryStorage(),
        live: false,
        ...options,
      });
      t.after(() => store.close());
      return store;
    },
  };
}

const statuses = (store) => store.status().failures.map(({ status }) => status);
const titles = (rows) => rows.map(({ title }) => title).sort();

// G8
test("a new order and its tasks are usable offline, and take their real keys after a restart and lost answers", async (t) => {
  const { orders, tasks, closeOrder, stored, open } = await workshop(t);
  await service.sql(`insert into ${orders} (owner, title) values ('bob', 'not hers')`);
  const [storage, link] = [memoryStorage(), network()];
  const first = await open({ storage });
  const order = await first.transact((writer) => {
    const order = writer.insert(orders, { owner: "ann", title: "Boiler" });
    const task = writer.insert(tasks, { order_id: order.id, title: "Drain" });
    writer.update(tasks, task, { hours: 1 });
    return order;
  });
  const later = await first.insert(tasks, { order_id: order.id, title: "Refill" });
  await first.update(tasks, later, { hours: 2 });
  await first.call(closeOrder, { order_id: order.id, note: "Done" });
  assert.ok(isProvisional(order.id));
  assert.deepEqual(titles(first.rows(tasks).filter((task) => task.order_id === order.id)), ["Drain", "Refill"]);
  await first.close();

  const store = await open({ storage, fetch: link.fetch });
  let requests = 0;
  link.loses = ({ url }) => url.endsWith("/push") && requests++ % 2 === 0;
  while (store.status().pending > 0) await store.sync().catch((error) => assert.match(error.message, /lost/));
  await store.insert(tasks, { order_id: order.id, title: "From a screen that holds the provisional key" });
  link.loses = () => false;
  await store.sync();

  assert.deepEqual(statuses(store), []);
  assert.deepEqual(store.get(orders, order), { id: 2, owner: "ann", title: "Done", day: null });
  assert.deepEqual(
    (await stored(tasks)).map(({ order_id, hours }) => [order_id, hours]),
    [
      [2, 1],
      [2, 2],
      [2, null],
    ],
  );
  assert.deepEqual(
    store.rows(tasks).toSorted((a, b) => a.id - b.id),
    await stored(tasks),
  );
});

test("a call that names only the generated part of a new row's key gets the real value", async (t) => {
  const { orders, closeOrder, stored, open } = await workshop(t);
  await service.sql(`alter table ${orders} drop constraint orders_pkey cascade, add primary key (owner, id)`);
  const store = await open({ keys: { [orders]: ["owner", "id"] } });
  const order = await store.insert(orders, { owner: "ann", title: "Boiler" });
  await store.call(closeOrder, { order_id: order.id, note: "Done" });

  await store.sync();

  assert.deepEqual([statuses(store), titles(await stored(orders))], [[], ["Done"]]);
});

test("what needs a rejected order is skipped, at any depth", async (t) => {
  const { orders, tasks, stored, open } = await workshop(t);
  const store = await open();
  const order = await store.insert(orders, { owner: "ann", title: "" });
  const task = await store.insert(tasks, { order_id: order.id, title: "Drain" });
  await store.update(tasks, task, { hours: 1 });
  await store.insert(tasks, { title: "Unrelated" });

  await store.sync();

  assert.deepEqual(statuses(store), ["rejected", "skipped", "skipped"]);
  assert.deepEqual(titles(await stored(tasks)), ["Unrelated"]);
});

// G7
test("a child does not land under the stranger who took its parent's key, and an equal number is no reference", async (t) => {
  const { orders, tasks, stored, open } = await workshop(t, "int");
  const store = await open({ onConflict: () => "mine" });
  await store.insert(orders, { id: 7, owner: "ann", title: "Boiler" });
  await store.insert(tasks, { order_id: 7, title: "Drain" });
  await store.insert(tasks, { hours: 7, title: "Seven hours" });
  await service.sql(`insert into ${orders} values (7, 'bob', 'Roof')`);

  await store.sync();

  assert.deepEqual(statuses(store), ["conflict", "skipped"]);
  assert.deepEqual(titles(await stored(tasks)), ["Seven hours"]);
});

// G8
test("amounts from three devices add up exactly, and a later edit does not overwrite the sum", async (t) => {
  const { parts, stored, open } = await workshop(t);
  const stores = [await open(), await open(), await open()];
  for (const store of stores) {
    await store.sync();
    await store.add(parts, { id: 1 }, { stock: -1, value: "0.1" });
    assert.deepEqual(store.get(parts, { id: 1 }), { id: 1, stock: 9, value: "9007199254740993.20" });
  }
  await stores[2].update(parts, { id: 1 }, { stock: 50 });
  await assert.rejects(stores[0].add(parts, { id: 1 }, { stock: "many" }), /stock is not a number/);

  for (const store of stores) await store.sync();

  assert.deepEqual(await stored(parts), [{ id: 1, stock: 7, value: "9007199254740993.40" }]);
  assert.deepEqual([stores[2].rows(parts), statuses(stores[2])], [await stored(parts), ["conflict"]]);
});

test("an amount shows once even if its answer names a later version than the rows that hold it", async (t) => {
  const { parts, open } = await workshop(t);
  const link = network();
  const store = await open({
    async fetch(request) {
      const response = await link.fetch(request);
      if (!request.url.endsWith("/push")) return response;
      await service.sql(`update ${parts} set value = 1`);
      const { version } = await service.admin("GET", "/v1/token");
      const answer = await response.json();
      return Response.json({ ...answer, results: answer.results.map((result) => ({ ...result, version })) });
    },
  });
  await store.sync();
  await store.add(parts, { id: 1 }, { stock: -1 });
  const stocks = new Set();
  store.subscribe(() => stocks.add(store.get(parts, { id: 1 }).stock));
  link.loses = () => true;
  await assert.rejects(store.sync(), /lost/);
  link.loses = () => false;

  await store.pull();

  assert.deepEqual([[...stocks], store.rows(parts)], [[9], [{ id: 1, stock: 9, value: "1.00" }]]);
});

test("a write that a faulty trigger holds up can be cancelled, and the rest goes on", async (t) => {
  const { orders, tasks, parts, stored, open } = await workshop(t);
  await service.sql(`
    create function ${orders}_fault() returns trigger language plpgsql as 'begin perform from nowhere; end';
    create trigger fault before insert on ${orders} for each row execute function ${orders}_fault()`);
  const store = await open();
  await store.sync();
  const order = await store.insert(orders, { owner: "ann", title: "Boiler" });
  await store.insert(tasks, { order_id: order.id, title: "Drain" });
  await store.add(parts, { id: 1 }, { stock: -1 });
  await assert.rejects(store.sync(), { status: 503 });

  const [stuck] = store.queued();
  assert.equal(await store.cancel(stuck.id), true);
  assert.deepEqual([store.rows(orders), store.rows(tasks), statuses(store)], [[], [], ["skipped"]]);
  await store.sync();

  assert.deepEqual([store.queued(), (await stored(parts))[0].stock], [[], 9]);
  assert.equal(await store.cancel(stuck.id), false);
});

test("new params move a waiting poll in every tab, and last through a restart", async (t) => {
  const { orders, open } = await workshop(t);
  await service.sql(`insert into ${orders} (title, day) values ('old', 1), ('new', 9)`);
  const storage = memoryStorage();
  const watching = await open({ storage, params: { from: 5 }, live: true });
  await until(watching, ({ loaded, connection }) => loaded && connection === "online");
  assert.deepEqual(titles(watching.rows(orders)), ["new"]);

  await (await open({ storage })).setParams({ from: 0 });
  await until(watching, () => watching.rows(orders).length === 2);
  await watching.close();

  const reopened = await open({ storage });
  await reopened.sync();
  assert.deepEqual(titles(reopened.rows(orders)), ["new", "old"]);
});

test("a migration reaches the rows and a queued edit with no reload", async (t) => {
  const { orders, stored, open } = await workshop(t);
  await service.sql(`insert into ${orders} (title) values ('Boiler'), ('Roof')`);
  const pulled = [];
  const store = await open({
    async fetch(request) {
      const response = await fetch(request);
      if (request.url.includes("/sync")) pulled.push(...(await response.clone().json()).items);
      return response;
    },
  });
  await store.sync();
  await store.update(orders, { id: 1 }, { title: "Old boiler" });
  await service.sql(`alter table ${orders} add urgent boolean not null default false`);
  await service.sql(`alter table ${orders} rename title to subject`);
  pulled.length = 0;

  await store.sync();

  assert.deepEqual(statuses(store), []);
  assert.deepEqual(
    store.rows(orders).toSorted((a, b) => a.id - b.id),
    await stored(orders),
  );
  assert.deepEqual(
    pulled.filter(({ op }) => op !== "alter").map(({ key }) => key),
    [{ id: 1 }],
  );
});
