import assert from "node:assert/strict";
import { test } from "node:test";
import { runExample, server, shareTodos } from "./support.js";

test("the guide's pull loop loads a user's rows and then follows a delete", async () => {
  const name = await shareTodos();
  await server.sql(`insert into ${name} values ('a', 'ann', 'one'), ('x', 'bob', 'private')`);
  const headers = { authorization: `Bearer ${await server.jwt("ann")}` };
  const call = (path) => fetch(new URL(path, server.url), { headers });
  const pull = await runExample("offline-sync-guide.md", "function pull", name, { call }, "pull");

  const rows = new Map();
  const states = [];
  let token;
  const store = {
    token: () => token,
    transaction: (work) =>
      work({
        put: (table, key, row) => rows.set(key.id, row),
        remove: (table, key) => rows.delete(key.id),
        clear: () => rows.clear(),
        setToken: (next) => (token = next),
      }),
    async reached() {
      states.push([...rows.keys()]);
      if (rows.size === 0) throw new Error("emptied");
      await server.sql(`delete from ${name} where id = 'a'`);
    },
  };
  await assert.rejects(pull(store), /emptied/);
  assert.deepEqual([states[0], states.at(-1)], [["a"], []]);
});
