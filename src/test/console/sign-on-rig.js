/** @import { RequestListener } from "node:http" */
/** @import { AddressInfo } from "node:net" */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { after } from "node:test";
import Provider from "oidc-provider";
import { setting } from "./harness.js";

// Too short for Quarkus to derive its cookies' keys from.
const CLIENT_SECRET = "short$$secret";
export const JWT_SECRET = "console-test-secret-of-32-bytes!";

/**
 * The provider's people, by login.
 * @type {Map<string, {groups?: unknown, verified?: boolean, seconds?: number}>} `seconds` is an ID token's lifetime
 */
export const accounts = new Map();
/** @type {Record<string, unknown>[]} the parameters of each request to sign in */
export const asked = [];
export const provider = { down: false };

/**
 * @param {string} host
 * @param {RequestListener} listener
 */
export async function serve(host, listener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  after(() => server.close().closeAllConnections());
  return `http://${host}:${/** @type {AddressInfo} */ (server.address()).port}`;
}

let turn = 0;
/** A balancer, which gives each request to the other replica. */
export const site = await serve("127.0.0.1", (request, response) => {
  const { method, headers } = request;
  const onward = forward(`${replicas[turn++ % replicas.length]}${request.url}`, { method, headers }, (answer) =>
    answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
  );
  request.pipe(onward).on("error", () => response.destroy());
});

// To a browser, localhost and 127.0.0.1 are different sites.
const issuer = await serve("localhost", async (request, response) => {
  if (provider.down) return void response.writeHead(503).end();
  if (!request.url?.startsWith("/interaction/")) return oidc.callback()(request, response);
  const { params } = await oidc.interactionDetails(request, response);
  if (request.method === "GET") {
    asked.push(params);
    const form = `<form method="post"><label>Login <input name="login"></label><button>Continue</button></form>`;
    return void response.writeHead(200, { "Content-Type": "text/html" }).end(form);
  }
  const accountId = new URLSearchParams(await text(request)).get("login") ?? "";
  if (!accounts.has(accountId)) return oidc.interactionFinished(request, response, { error: "access_denied" });
  const grant = new oidc.Grant({ accountId, clientId: "tidemark" });
  grant.addOIDCScope(String(params.scope));
  await oidc.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
});

const oidc = new Provider(issuer, {
  clients: [
    {
      client_id: "tidemark",
      client_secret: CLIENT_SECRET,
      redirect_uris: [`${site}/session/callback`],
      grant_types: ["authorization_code", "refresh_token"],
    },
  ],
  claims: { email: ["email", "email_verified"], profile: ["preferred_username"], groups: ["groups"] },
  features: { devInteractions: { enabled: false } },
  pkce: { required: () => true },
  issueRefreshToken: () => true,
  rotateRefreshToken: true,
  ttl: { IdToken: (context) => accounts.get(context.oidc.account?.accountId ?? "")?.seconds ?? 3600 },
  findAccount: (_, sub) => ({
    accountId: sub,
    claims() {
      const { groups, verified = true } = accounts.get(sub) ?? {};
      return { sub, email: `${sub}@example.com`, email_verified: verified, groups };
    },
  }),
});

async function startReplica() {
  const jar = new URL("../../../target/quarkus-app/quarkus-run.jar", import.meta.url).pathname;
  const service = spawn("java", ["-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", jar], {
    stdio: ["ignore", "pipe", "inherit"],
    env: {
      ...process.env,
      QUARKUS_HTTP_PORT: "0",
      TIDEMARK_DATABASE_URL: setting("CONSOLE_TEST_DATABASE"),
      TIDEMARK_CORS_ORIGINS: "*",
      TIDEMARK_JWT_SECRET: JWT_SECRET,
      TIDEMARK_OIDC_ISSUER: issuer,
      TIDEMARK_OIDC_CLIENT_ID: "tidemark",
      TIDEMARK_OIDC_CLIENT_SECRET: CLIENT_SECRET,
      TIDEMARK_OIDC_ADMIN_GROUP: "admins",
      TIDEMARK_OIDC_AUDITOR_GROUP: "audit, compliance",
    },
  });
  const ended = once(service, "exit");
  after(() => (service.kill(), ended));
  return new Promise((resolve, reject) => {
    createInterface(service.stdout).on("line", (line) => {
      const [, address] = /Listening on: (\S+)/.exec(line) ?? [];
      if (address) resolve(address);
      else if (/WARN|ERROR/.test(line)) console.log(line);
    });
    void ended.then(() => reject(new Error("The service ended.")));
  });
}

/** @type {string[]} */
export const replicas = await Promise.all([startReplica(), startReplica()]);
