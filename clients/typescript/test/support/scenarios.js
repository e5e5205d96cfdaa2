// Plays the scenarios of clients/conformance, whose README.md gives the format.
import { openStore } from "@tidemark/client";
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { backups } from "./backup.js";
import { newDisk } from "./files.js";
import { patientFetch } from "./service.js";
import { service } from "./todos.js";

const DIRECTORY = new URL("../../../conformance/scenarios/", import.meta.url);
export const scenarioFiles = readdirSync(DIRECTORY);

const asText = (rows) => rows.map((row) => Object.values(row).map((value) => (value === null ? null : String(value))));

export function playScenarios(file) {
  const text = readFileSync(new URL(file, DIRECTORY), "utf8");
  for (const name of Object.keys(JSON.parse(text).scenarios)) {
    test(`${file}: ${name}`, async (t) => {
      const prefix = `s${randomBytes(4).toString("hex")}_`;
      const { schema, collection, scenarios } = JSON.parse(text.replace(/\$(?=[a-z])/g, prefix));
      for (const statement of schema) await service.sql(statement);
      for (const { table } of collection.tables) await service.admin("PUT", `/v1/tables/${table}`, {});
      await service.admin("PUT", `/v1/collections/${prefix}app`, collection);
      const { tables } = await service.admin("GET", `/v1/collections/${prefix}app/tables`);
      const keys = Object.fromEntries(tables.map(({ table, key }) => [table, key]));
      const options = { url: service.url, collection: `${prefix}app`, keys, inMemory: [] };

      const devices = new Map();
      t.after(() => Promise.all([...devices.values()].map(({ store }) => store?.close())));
      for (const [index, step] of scenarios[name].entries()) {
        const { device: called = "ann" } = step;
        if (!devices.has(called)) devices.set(called, new Device(called.replace(/\d/g, ""), options));
        const taken = take(step, devices.get(called));
        await (step.fails ? assert.rejects(taken) : taken).catch((error) => {
          t.diagnostic(`Step ${index + 1}: ${JSON.stringify(step)}`);
          throw error;
        });
      }
    });
  }
}

const SERVER_STEPS = {
  sql: ({ sql }) => service.sql(sql),
  admin: ({ method, path, body }) => service.admin(method, path, body),
  server: async ({ sql, rows }) => assert.deepEqual(asText(await service.sql({ text: sql, rowMode: "array" })), rows),
  ...backups(service),
};

async function take(step, device) {
  if (step.do in SERVER_STEPS) return SERVER_STEPS[step.do](step);
  if (!device.store && step.do !== "open") await device.open({});
  await device[step.do](step);
}

/** Has a method for each step that a device takes. */
class Device {
  disk = newDisk();
  links = {};
  named = new Map();

  constructor(user, options) {
    Object.assign(this, { user, options });
  }

  async open({ pageSize, onConflict, indexes = [] }) {
    await this.store?.close();
    const byTable = {};
    for (const { table, columns } of indexes) (byTable[table] ??= []).push(columns);
    this.store = await openStore({
      ...this.options,
      user: this.user,
      storage: this.disk.storage,
      live: false,
      pageSize,
      indexes: byTable,
      onConflict: () => onConflict,
      fetch: (request) => this.#send(request),
      token: ({ refresh }) => {
        if (refresh) this.nextToken = undefined;
        return service.jwt(
          this.nextToken === "stranger" ? "stranger" : this.user,
          this.nextToken === "expired" ? "-1h" : "1h",
        );
      },
    });
  }

  async write({ mutations, as, times = 1 }) {
    const resolved = (row = {}) =>
      Object.fromEntries(
        Object.entries(row).map(([name, value]) => [name, value?.of ? this.named.get(value.of)[value.column] : value]),
      );
    for (let count = 0; count < times; count++) {
      await this.store.transact((writer) => {
        for (const { op, table, key, values, args, ...mutation } of mutations) {
          if (op === "insert") this.named.set(mutation.as, writer.insert(table, resolved(values)));
          else if (op === "call") writer.call(mutation.function, resolved(args));
          else writer[op](table, resolved(key), resolved(values));
        }
      });
    }
    if (as) this.named.set(as, this.store.queued().at(-1).id);
  }

  sync = () => this.store.sync();
  pull = () => this.store.pull();
  erase = () => this.store.erase();
  params = ({ params }) => this.store.setParams(params);
  cancel = ({ transaction }) => this.store.cancel(this.named.get(transaction));
  dismiss = ({ transaction }) => this.store.dismiss(this.named.get(transaction));
  token = ({ next }) => (this.nextToken = next);
  network = ({ push, pull, all }) => (this.links = { "/v1/push": push, "/v1/sync": pull, all });

  async watch({ sql, as }) {
    const results = [];
    this.named.set(as, results);
    await new Promise((resolve, reject) => this.store.watch(sql, [], (rows) => resolve(results.push(rows)), reject));
  }

  async watched({ watch, rows, runs }) {
    // Queries run in order, so any that a watcher has asked for comes before this one.
    await this.store.query("select 1");
    const results = this.named.get(watch);
    assert.deepEqual(asText(results.at(-1)), rows);
    if (runs) assert.equal(results.length, runs);
  }

  async query({ sql, rows }) {
    // A row is an object, which holds a name only once.
    const names = rows[0]?.map((_, index) => `c${index}`);
    const select = names ? `with result (${names}) as (${sql}) select * from result` : sql;
    assert.deepEqual(asText(await this.store.query(select)), rows);
  }

  status(step) {
    const status = { ...this.store.status(), failures: this.store.status().failures.map(({ status }) => status) };
    for (const name of Object.keys(step)) if (name in status) assert.deepEqual(status[name], step[name], name);
  }

  file({ has, lacks }) {
    assert.equal(this.disk.holds(has ?? lacks), has !== undefined);
  }

  async #send(request) {
    const path = new URL(request.url).pathname;
    const link = this.links.all ?? this.links[path];
    if (link === "down" || link === 0) throw new TypeError("The network is down.");
    if (typeof link === "number") this.links[path]--;
    const response = await patientFetch(request);
    if (link !== "lose") return response;
    await response.text();
    throw new TypeError("The answer was lost.");
  }
}
