import { openStore } from "@tidemark/client";
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { newDisk } from "./support/files.js";
import { seeded, seeds } from "./support/seeded.js";
import { network, service } from "./support/todos.js";

const STEPS = 150;
/** Every write that takes a part also adds a use that says so, so these two agree in any state that a query may see. */
const BALANCE = 'select (select taken from "$.parts") - (select count(*) from "$.uses") as difference';

async function createApp() {
  const schema = `sim_${randomBytes(5).toString("hex")}`;
  const named = (text) => text.replaceAll("$.", `${schema}.`);
  const sql = (text, values) => service.sql(named(text), values);
  await service.sql(`create schema ${schema}`);
  await sql(`
    create table $.orders (id serial primary key, owner text not null, label text check (label not like '%!'), day int, note text);
    create table $.tasks (id bigserial primary key, order_id int not null references $.orders, label text, done boolean);
    create table $.parts (id int primary key, taken int not null);
    create table $.uses (id serial primary key, label text);
    insert into $.parts values (1, 0);
    create function $.finish(order_id int) returns void language sql as
      'update $.tasks set done = true where order_id = finish.order_id'`);
  await service.admin("PUT", `/v1/schemas/${schema}`, {});
  const [mine, recent] = [{ owner: { claim: "sub" } }, { day: { gte: { param: "from" } } }];
  const ofOrders = (where) => ({ order_id: { in: { table: named("$.orders"), column: "id", where } } });
  const write = ["insert", "update", "delete"];
  const check = { owner: { not: { equals: null } } };
  const tables = [
    {
      table: "orders",
      where: mine,
      subset: recent,
      columns: "all",
      write,
      writeWhere: "all",
      writeColumns: ["owner", "label", "day", "note"],
      check,
    },
    { table: "tasks", where: ofOrders(mine), subset: ofOrders(recent), write },
    { table: "parts", where: "all", write },
    { table: "uses", where: "all", write },
  ].map((rule) => ({ ...rule, table: `${schema}.${rule.table}` }));
  await service.admin("PUT", `/v1/collections/${schema}`, { functions: [named("$.finish")], tables });
  return { schema, named, sql, keys: Object.fromEntries(tables.map(({ table }) => [table, ["id"]])) };
}

// G2, G7, G8
for (const seed of seeds) {
  test(`devices on SQLite end equal to their views, and never show a write twice (seed ${seed})`, async (t) => {
    const random = seeded(seed);
    const { schema, named, sql, keys } = await createApp();
    const [ORDERS, TASKS, PARTS, USES] = Object.keys(keys);
    const link = network();
    const problems = [];
    const [annsPhone, annsLaptop, bobsPhone] = [newDisk(), newDisk(), newDisk()];
    const devices = [
      { user: "ann", disk: annsPhone, inMemory: [] },
      { user: "ann", disk: annsLaptop, inMemory: [ORDERS] },
      { user: "ann", disk: annsLaptop, inMemory: [] },
      { user: "bob", disk: bobsPhone },
    ];
    async function open(device) {
      const { user, disk, inMemory } = device;
      const given = { url: service.url, collection: schema, user, keys, inMemory, storage: disk.storage, live: false };
      const token = () => service.jwt(user);
      device.store = await openStore({ ...given, token, fetch: link.fetch, pageSize: 3, onConflict: () => "mine" });
      const check = ([{ difference }]) => difference && problems.push(`A watcher saw a difference of ${difference}.`);
      device.store.watch(named(BALANCE), [], check, (error) => problems.push(error));
    }
    const moveWindow = ({ disk, store }, from) => store.setParams({ from: (disk.from = from) });
    t.after(() => Promise.all(devices.map(({ store }) => store.close())));
    for (const device of devices) {
      await open(device);
      await moveWindow(device, 0);
      await device.store.sync();
    }

    const running = [];
    const inserted = [];
    const lost = (error) => /lost|closed|interrupted/.test(error.message) || problems.push(error);
    link.loses = () => random(6) === 0;
    for (let step = 0; step < STEPS; step++) {
      const device = devices[random(devices.length)];
      const { store, user } = device;
      const anyOf = async (table) => {
        const rows = await store.query(`select id from "${table}" order by label`);
        return rows[random(rows.length)];
      };
      const [order, task, label] = [await anyOf(ORDERS), await anyOf(TASKS), `label ${step}`];
      const write = (changes, ...labels) =>
        store.transact(changes).then(
          () => inserted.push(...labels),
          // A sync that is running may have taken the row away.
          (error) => assert.match(error.message, /has no row/),
        );
      const newOrder = (suffix) => () =>
        write(
          (writer) => {
            const { id } = writer.insert(ORDERS, { owner: user, label: label + suffix, day: random(10) });
            writer.insert(TASKS, { order_id: id, label: `${label} task` });
          },
          label + suffix,
          `${label} task`,
        );
      const takePart = () =>
        write((writer) => {
          writer.add(PARTS, { id: 1 }, { taken: 1 });
          writer.insert(USES, { label });
        }, label);
      const actions = [
        newOrder(""),
        newOrder(""),
        newOrder("!"),
        takePart,
        takePart,
        () => order && write((writer) => writer.insert(TASKS, { order_id: order.id, label }), label),
        () => order && write((writer) => writer.update(ORDERS, order, { note: label })),
        () => order && write((writer) => writer.update(ORDERS, order, { owner: user === "ann" ? "bob" : "ann" })),
        () => order && write((writer) => writer.call(named("$.finish"), { order_id: order.id })),
        () => task && write((writer) => writer.update(TASKS, task, { done: false })),
        () => moveWindow(device, random(6)),
        () => step % 3 === 0 && sql(`alter table $.orders add extra_${step} int default ${step}`),
        () => void running.push(store.sync().catch(lost)),
        () => void running.push(store.pull().catch(lost)),
        () => store.sync().catch(lost),
        () => store.pull().catch(lost),
        () => store.close().then(() => open(device)),
      ];
      await actions[random(actions.length)]();
    }
    await Promise.all(running);
    link.loses = () => false;
    for (const { store } of [...devices, ...devices]) await store.sync();

    assert.deepEqual(problems, []);
    for (const { user, disk, store, inMemory } of devices) {
      const orders = `select * from "$.orders" where owner = '${user}' and day >= ${disk.from}`;
      const tasks = `select cast(id as text), order_id, label, cast(done as int) from "$.tasks"`;
      const valuesOf = (rows) => rows.map((row) => JSON.stringify(Object.values(row))).sort();
      const onServer = async (text) => valuesOf(await sql(text.replaceAll('"', "")));
      const onDevice = async (text) => valuesOf(await store.query(named(text)));
      assert.deepEqual(await onDevice('select * from "$.orders"'), await onServer(orders));
      assert.deepEqual(
        await onDevice(tasks),
        await onServer(`${tasks} where order_id in (select id from (${orders}) o)`),
      );
      for (const all of ['select * from "$.parts"', 'select * from "$.uses"'])
        assert.deepEqual(await onDevice(all), await onServer(all));
      if (inMemory?.length !== 0) assert.deepEqual(valuesOf(store.rows(ORDERS)), await onServer(orders));
    }
    const failures = [0, 1, 3].flatMap((index) => devices[index].store.status().failures);
    const failed = failures.flatMap(({ mutations }) => mutations.flatMap(({ values }) => values?.label ?? []));
    const stored = await sql(
      "select label from $.orders union all select label from $.tasks union all select label from $.uses",
    );
    assert.deepEqual([...stored.map(({ label }) => label), ...failed].sort(), inserted.sort());
    assert.deepEqual(await sql(BALANCE.replaceAll('"', "")), [{ difference: "0" }]);
  });
}
