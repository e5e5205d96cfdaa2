import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { after } from "node:test";
import { connect } from "../../typescript/test/support/service.js";

export const server = connect();
after(() => server.close());

/** A table of its own, shared by owner in a collection of the same name. */
export async function shareTodos(moreColumns = "") {
  const name = `todos_${randomBytes(4).toString("hex")}`;
  await server.sql(`create table ${name} (
    id text primary key, owner text not null, title text check (title <> ''), done boolean not null default false
    ${moreColumns})`);
  await server.share(name, [
    { table: name, where: { owner: { claim: "sub" } }, write: ["insert", "update", "delete"] },
  ]);
  return name;
}

/** Shares a table of {@link shareTodos} by a window of ids, with its column `heading` under the name `title`. */
export async function shareWindow(name) {
  await server.sql(`alter table ${name} rename title to heading`);
  const columns = { id: "id", owner: "owner", title: "heading", done: "done" };
  const rule = { where: { owner: { claim: "sub" } }, subset: { id: { param: "ids" } }, write: ["insert", "update"] };
  await server.share(name, [{ table: name, columns, ...rule }]);
}

/** Purges the table's history, so that every earlier position has expired. */
export async function expireHistory(name) {
  await server.admin("PUT", `/v1/tables/${name}`, { retention: "PT0.001S" });
  await server.admin("POST", "/v1/retention/run");
}

/** A user's way to the service. The test can cut it, lose a push's answer, or act just before a push. */
export function network(user, collection) {
  let notePull;
  const link = {
    online: true,
    loseNextAnswer: false,
    beforeNextPush: undefined,
    onLoss: undefined,
    pulls: [],
    nextPull: () => new Promise((resolve) => (notePull = resolve)),
    connection: {
      url: server.url,
      collection,
      jwt: () => server.jwt(user),
      async fetch(url, request) {
        if (!link.online) throw new Error("offline");
        if (request.method === "GET") {
          const waiting = notePull;
          const response = await fetch(url, request);
          link.pulls.push(await response.clone().json());
          waiting?.();
          return response;
        }
        const { beforeNextPush, loseNextAnswer } = link;
        Object.assign(link, { beforeNextPush: undefined, loseNextAnswer: false });
        await beforeNextPush?.();
        const response = await fetch(url, request);
        if (!loseNextAnswer) return response;
        await link.onLoss?.();
        throw new Error("answer lost");
      },
    },
  };
  return link;
}

/**
 * Runs the manual's JavaScript block that holds `marker`, on the table and collection `name`, and returns `result`.
 * `scope` gives what the block imports or takes for granted.
 */
export async function runExample(page, marker, name, scope, result = "undefined") {
  const text = await readFile(new URL(`../../../docs/${page}`, import.meta.url), "utf8");
  const [, block] = [...text.matchAll(/^```js\n(.*?)^```$/gms)].find(([, code]) => code.includes(marker));
  const code = block.replace(/^import .*$/gm, "").replace(/"(app|todos)"/g, `"${name}"`);
  const all = { url: server.url, session: { accessToken: await server.jwt("ann") }, ...scope };
  const AsyncFunction = runExample.constructor;
  return new AsyncFunction(...Object.keys(all), `${code}; return ${result};`)(...Object.values(all));
}

export const titles = async (name) =>
  (await server.sql(`select id || ':' || title as line from ${name} order by id`)).map((row) => row.line);
