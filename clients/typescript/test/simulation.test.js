import { memoryStorage } from "@tidemark/client";
import assert from "node:assert/strict";
import { test } from "node:test";
import { newDisk } from "./support/files.js";
import { seeded, seeds } from "./support/seeded.js";
import { network, todos } from "./support/todos.js";

// G8. Every write adds to a counter and every conflict is merged, so a lost or doubled write shows in the sum.
for (const seed of seeds) {
  test(`tabs and devices that lose answers and restart count every write once (seed ${seed})`, async (t) => {
    const random = seeded(seed);
    const app = await todos(t, "id int primary key, owner text default 'ann', count int default 0");
    await app.sql("insert into $t (id) values (0), (1), (2)");
    const link = network();
    const onConflict = ({ base, mine, server }) => ({ count: server.count + mine.count - base.count });
    const [laptop, phone] = [memoryStorage(), newDisk().storage];
    const storages = [laptop, laptop, phone, phone];
    const open = (index) => app.open({ storage: storages[index], fetch: link.fetch, onConflict, pageSize: 2 });
    const stores = await Promise.all([0, 1, 2, 3].map(open));
    for (const store of stores) await store.sync();

    link.loses = () => random(4) === 0;
    const lost = (error) => assert.match(error.message, /lost|closed|interrupted/);
    const running = [];
    let expected = 0;
    for (let step = 1; step <= 80; step++) {
      const [index, id, action] = [random(4), random(3), random(10)];
      const store = stores[index];
      const amount = 1 + random(1_000_000);
      if (action < 5) {
        await store.update(app.table, { id }, { count: store.get(app.table, { id }).count + amount });
      } else if (action < 6) {
        await app.sql("update $t set count = count + $1 where id = $2", [amount, id]);
      } else if (action < 8) {
        running.push(store.sync().catch(lost));
      } else if (action < 9) {
        await store.sync().catch(lost);
      } else {
        await store.close();
        stores[index] = await open(index);
      }
      if (action < 6) expected += amount;
    }
    await Promise.all(running);
    link.loses = () => false;
    for (const store of [...stores, ...stores]) await store.sync();

    const stored = await app.stored();
    assert.equal(
      stored.reduce((sum, { count }) => sum + count, 0),
      expected,
    );
    for (const store of stores) assert.deepEqual([app.shown(store), store.status().failures], [stored, []]);
  });
}
