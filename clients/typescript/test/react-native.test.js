// No phone runs these drivers here. They are checked against their libraries' types, and compiled by Hermes.
import { expoSqliteDriver, opSqliteDriver, sqliteStorage } from "@tidemark/client";
import { build } from "esbuild";
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdir, mkdtemp, rm, stat, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { newDisk } from "./support/files.js";
import { todos } from "./support/todos.js";

const project = await mkdtemp(join(tmpdir(), "tidemark-native-"));
after(() => rm(project, { recursive: true }));
const run = (command, ...args) =>
  promisify(execFile)(command, args, { cwd: project }).catch((error) => assert.fail(error.message + error.stdout));

/** Installing one would bring React Native and Expo with it, so only its types are unpacked. */
async function unpackTypes(name, version, ...paths) {
  const { stdout } = await run("npm", "pack", "--silent", "--prefer-offline", `${name}@${version}`);
  const target = join(project, "node_modules", name);
  await mkdir(target, { recursive: true });
  const members = ["package.json", ...paths].map((path) => `package/${path}`);
  await run("tar", "-xzf", stdout.trim(), "-C", target, "--strip-components=1", ...members);
}

test("the drivers fit the types of expo-sqlite and op-sqlite", async () => {
  await unpackTypes("expo-sqlite", "59.0.3", "build");
  await unpackTypes("@op-engineering/op-sqlite", "19.1.1", "lib/typescript");
  await mkdir(join(project, "node_modules/@tidemark"));
  await symlink(resolve("."), join(project, "node_modules/@tidemark/client"));
  await writeFile(
    join(project, "app.ts"),
    `import { open } from "@op-engineering/op-sqlite";
     import { expoSqliteDriver, opSqliteDriver, sqliteStorage } from "@tidemark/client";
     import * as SQLite from "expo-sqlite";
     sqliteStorage(expoSqliteDriver(SQLite));
     sqliteStorage(opSqliteDriver(open));
     sqliteStorage(opSqliteDriver((options) => open({ ...options, encryptionKey: "key" })));
     // @ts-expect-error Each has real types, and does not fit the other's driver.
     expoSqliteDriver({ ...SQLite, openDatabaseAsync: async () => open({ name: "a" }) });
     // @ts-expect-error
     opSqliteDriver(() => SQLite.openDatabaseSync("a"));`,
  );

  const options = "--strict --noEmit --skipLibCheck --target es2022 --module preserve --customConditions react-native";
  await run(resolve("node_modules/.bin/tsc"), ...options.split(" "), "app.ts");
});

test("Hermes compiles the library and its hooks", async () => {
  await build({
    stdin: { contents: 'export * from "@tidemark/client"; export * from "@tidemark/client/react";', resolveDir: "." },
    bundle: true,
    globalName: "tidemark",
    // The package `idb` has one, which React Native's Babel preset rewrites too.
    supported: { "async-generator": false },
    outfile: join(project, "bundle.js"),
  });
  const platform = process.platform === "darwin" ? "osx" : "linux64";

  await run(
    resolve(`node_modules/hermes-compiler/hermesc/${platform}-bin/hermesc`),
    "-w",
    "-emit-binary",
    "-out=bundle.hbc",
    "bundle.js",
  );

  assert.ok((await stat(join(project, "bundle.hbc"))).size > 50_000);
});

/** Each library's calls, answered a turn of the event loop later by better-sqlite3. */
const later = (work) => new Promise(setImmediate).then(work);
for (const [name, driverOn] of Object.entries({
  "expo-sqlite": ({ open }) =>
    expoSqliteDriver({
      async openDatabaseAsync(file) {
        const { run, close } = open(file);
        return { getAllAsync: (...call) => later(() => run(...call)), closeAsync: () => later(close) };
      },
    }),
  "op-sqlite": ({ open }) =>
    opSqliteDriver(({ name: file }) => {
      const { run, close } = open(file);
      return { execute: (...call) => later(() => ({ rows: run(...call) })), close };
    }),
})) {
  test(`a store syncs through the driver for ${name}, on a stand-in for the library`, async (t) => {
    const app = await todos(t);
    await app.sql("insert into $t (id) values (1)");
    const store = await app.open({ storage: sqliteStorage(driverOn(newDisk().driver)), inMemory: [] });

    await Promise.all([store.insert(app.table, { id: 2, owner: "ann" }), store.pull()]);
    await store.sync();

    const ids = await store.query(`select id from ${app.table.replace("public.", "")}`);
    assert.deepEqual([ids, (await app.stored()).length], [[{ id: 1 }, { id: 2 }], 2]);
  });
}
