import assert from "node:assert/strict";
import { test } from "node:test";
import { createRxDatabase, randomToken } from "rxdb";
import { getRxStorageMemory } from "rxdb/plugins/storage-memory";
import { firstValueFrom } from "rxjs";
import { replicateTidemark } from "../dist/rxdb.js";
import { expireHistory, network, runExample, server, shareTodos, shareWindow, titles } from "./support.js";

const schema = {
  version: 0,
  primaryKey: "id",
  type: "object",
  required: ["id"],
  properties: {
    id: { type: "string", maxLength: 40 },
    owner: { type: "string" },
    title: { type: "string" },
    done: { type: "boolean" },
  },
};

async function device(t, name, options = {}) {
  const database = await createRxDatabase({ name: randomToken(), storage: getRxStorageMemory(), multiInstance: false });
  t.after(() => database.close());
  const { todos } = await database.addCollections({ todos: { schema } });
  const link = network("ann", name);
  const rejections = [];
  const replication = replicateTidemark({
    ...link.connection,
    table: name,
    rxCollection: todos,
    discardRejected: (rejection) => rejections.push(rejection) > 0,
    pollMs: 3_600_000,
    retryMs: 10,
    ...options,
  });
  await replication.awaitInitialReplication();
  const find = (id) => todos.findOne(id).exec(true);
  return {
    link,
    rejections,
    replication,
    find,
    async sync() {
      link.online = true;
      await replication.awaitInSync();
      const pulled = link.nextPull();
      replication.reSync();
      await pulled;
      await replication.awaitInSync();
    },
    titles: async () => (await todos.find().exec()).map(({ id, title }) => `${id}:${title}`),
    create: (id, values) => todos.insert({ id, owner: "ann", ...values }),
    edit: async (id, values) => (await find(id)).incrementalPatch(values),
    remove: async (id) => (await find(id)).remove(),
  };
}

async function synced(t, options) {
  const name = await shareTodos();
  await server.sql(`insert into ${name} values ('a', 'ann', 'one'), ('b', 'ann', 'two'), ('x', 'bob', 'private')`);
  return { name, ann: await device(t, name, options) };
}

test("a first load comes in full pages and has only this table's rows of this user", async (t) => {
  const [name, other] = [await shareTodos(), await shareTodos()];
  await server.sql(
    `insert into ${name} select n, case when n % 2 = 0 then 'ann' else 'bob' end, 't' from generate_series(1, 50) n`,
  );
  await server.sql(`insert into ${other} values ('other', 'ann', 't')`);
  await server.share(
    name,
    [other, name].map((table) => ({ table, where: { owner: { claim: "sub" } } })),
  );

  const ann = await device(t, name, { batchSize: 10 });

  assert.equal((await ann.titles()).length, 25);
  assert.deepEqual(
    ann.link.pulls.map((page) => page.documents.length),
    [10, 10, 5],
  );
});

test("writes travel both ways, with the server's defaults, and lost access removes a document", async (t) => {
  const { name, ann } = await synced(t);
  const tablet = await device(t, name);

  await ann.create("c", { title: "three" });
  await ann.create("d", { title: "four" });
  await ann.edit("a", { title: "first" });
  await ann.remove("b");
  await ann.sync();
  await tablet.sync();
  await server.sql(`update ${name} set owner = 'bob' where id = 'd'`);
  await tablet.sync();

  assert.deepEqual(await tablet.titles(), ["a:first", "c:three"]);
  assert.equal((await ann.find("c")).done, false);
});

// G8
test("edits to different columns merge, and the same column is a conflict", async (t) => {
  const { name, ann } = await synced(t);
  ann.link.online = false;
  await ann.edit("a", { title: "mine" });
  await ann.edit("b", { title: "mine" });
  await server.sql(`update ${name} set done = true where id = 'a'; update ${name} set title = 'theirs' where id = 'b'`);

  await ann.sync();

  assert.deepEqual(await ann.titles(), ["a:mine", "b:theirs"]);
  assert.deepEqual(await titles(name), ["a:mine", "b:theirs", "x:private"]);
  assert.equal((await ann.find("a")).done, true);
});

// G8
test("a push that is sent again does not bring back a row deleted in between", async (t) => {
  const { name, ann } = await synced(t);
  ann.link.loseNextAnswer = true;
  ann.link.onLoss = () => server.sql(`delete from ${name} where id = 'c'`);

  await ann.create("c", { title: "three" });
  await ann.sync();

  assert.equal(ann.link.loseNextAnswer, false);
  assert.deepEqual(await titles(name), ["a:one", "b:two", "x:private"]);
  assert.deepEqual(await ann.titles(), ["a:one", "b:two"]);
});

// G7
test("a refused write is reported and undone, and a hidden row shows nothing", async (t) => {
  const { ann } = await synced(t);

  await ann.edit("a", { title: "" });
  await ann.create("x", { title: "taken" });
  await ann.sync();

  assert.deepEqual(
    ann.rejections.map(({ id }) => id),
    ["a"],
  );
  assert.match(ann.rejections[0].problem.detail, /title_check/);
  assert.deepEqual(await ann.titles(), ["a:one", "b:two"]);
});

test("a refused write that is kept applies once the cause is gone", async (t) => {
  const { name, ann } = await synced(t, { discardRejected: () => false });
  const failed = firstValueFrom(ann.replication.error$);
  await ann.edit("a", { title: "" });
  await failed;

  await server.sql(`alter table ${name} drop constraint ${name}_title_check`);
  await ann.sync();

  assert.deepEqual(await titles(name), ["a:", "b:two", "x:private"]);
});

test("a pause while a push is failing holds up no later pull", { timeout: 60_000 }, async (t) => {
  const { name, ann } = await synced(t);
  ann.link.online = false;
  const failed = firstValueFrom(ann.replication.error$);
  await ann.edit("a", { title: "mine" });
  await failed;
  await ann.replication.pause();
  await ann.replication.awaitInSync();
  await server.sql(`update ${name} set title = 'theirs' where id = 'b'`);

  ann.link.online = true;
  await ann.replication.start();
  await ann.sync();

  assert.deepEqual(await ann.titles(), ["a:mine", "b:theirs"]);
  assert.deepEqual(await titles(name), ["a:mine", "b:theirs", "x:private"]);
});

test("an expired position or a truncate drops what is gone and keeps unpushed work", async (t) => {
  const { name, ann } = await synced(t);
  ann.link.online = false;
  await ann.create("c", { title: "three" });
  await server.sql(`delete from ${name} where id = 'b'`);
  await expireHistory(name);

  await ann.sync();
  assert.ok(ann.link.pulls.some((page) => page.reload));
  assert.deepEqual(await ann.titles(), ["a:one", "c:three"]);

  await server.sql(`truncate ${name}`);
  await ann.sync();
  assert.deepEqual(await ann.titles(), []);
});

test("empty pages keep the position ahead of retention", async (t) => {
  const { name, ann } = await synced(t);
  await server.sql(`update ${name} set done = true where owner = 'bob'`);
  await ann.sync();
  await expireHistory(name);

  await ann.sync();

  assert.ok(ann.link.pulls.every((page) => !page.reload));
});

test("malformed requests get a problem that names the cause", async () => {
  const name = await shareTodos();
  const path = `/v1/rxdb/${name}/${name}`;

  await assert.rejects(server.admin("GET", `${path}?limit=0`), /400.*limit/);
  await assert.rejects(server.admin("GET", `/v1/rxdb/${name}/absent`), /404/);
  await assert.rejects(server.admin("POST", path, [{}]), /400.*newDocumentState/);
  await assert.rejects(server.admin("POST", path, [{ newDocumentState: { id: 1 } }]), /400.*primaryKey/);
});

test("the manual's example replicates", async (t) => {
  const name = await shareTodos();
  await server.sql(`insert into ${name} values ('a', 'ann', 'one')`);
  const database = await createRxDatabase({ name: randomToken(), storage: getRxStorageMemory(), multiInstance: false });
  t.after(() => database.close());
  await database.addCollections({ todos: { schema } });
  const scope = { replicateTidemark, database };
  const replication = await runExample("watermelondb-and-rxdb.md", "replicateTidemark(", name, scope, "replication");
  await replication.awaitInitialReplication();
  assert.equal((await database.todos.findOne("a").exec(true)).title, "one");
});

test("the window moves, and edits go back under the device's column names", async (t) => {
  const name = await shareTodos();
  await server.sql(`insert into ${name} values ('a', 'ann', 'one'), ('b', 'ann', 'two')`);
  await shareWindow(name);
  let ids = ["a"];
  const ann = await device(t, name, { params: () => ({ ids }) });
  await ann.edit("a", { title: "mine" });
  await ann.sync();
  ids = ["b"];

  await ann.sync();

  assert.deepEqual(await ann.titles(), ["b:two"]);
  assert.deepEqual(await server.sql(`select heading from ${name} where id = 'a'`), [{ heading: "mine" }]);
});

test("a new column with a default reloads the documents", async (t) => {
  const name = await shareTodos();
  await server.sql(`alter table ${name} drop done; insert into ${name} values ('a', 'ann', 'one')`);
  await server.share(name, [{ table: name, where: "all", columns: "all" }]);
  const ann = await device(t, name);
  await server.sql(`alter table ${name} add done boolean not null default true`);

  await ann.sync();

  assert.equal((await ann.find("a")).done, true);
});
