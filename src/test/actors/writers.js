// Two users and an unnamed writer at once, each with 50 rounds of two inserts. Each user's first transaction fails.
import assert from "node:assert/strict";
import pg from "pg";
import { actAs } from "./actors.js";

const pool = new pg.Pool();

async function addNotes(client, author) {
  for (let note = 0; note < 2; note++) await client.query("insert into note values (gen_random_uuid(), $1)", [author]);
}

async function write(user) {
  if (user) await assert.rejects(actAs(pool, user, (client) => addNotes(client, user).then(assert.fail)));
  for (let round = 0; round < 50; round++) {
    await (user ? actAs(pool, user, (client) => addNotes(client, user)) : addNotes(pool, null));
  }
}

await Promise.all(["ann", "o'brien", null].map(write));
await pool.end();
