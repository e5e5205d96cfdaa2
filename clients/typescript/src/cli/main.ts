#!/usr/bin/env node
import { writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { bodyOf, createApi } from "../api.js";
import { rowTypes } from "./row-types.js";

const USAGE = `Usage: tidemark-types COLLECTION [--url URL] [--output FILE]

Writes the row types and keys of a collection as TypeScript. Reads an admin key from TIDEMARK_ADMIN_KEY.

  --url     Where Tidemark is. Default: http://localhost:8080
  --output  The file to write. Default: standard output`;

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      url: { type: "string", default: "http://localhost:8080" },
      output: { type: "string", short: "o" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) {
    console.log(USAGE);
    return;
  }
  const [name, ...extra] = positionals;
  if (!name || extra.length > 0) throw new Error(`Name one collection.\n\n${USAGE}`);
  if (!/^https?:\/\//i.test(values.url)) throw new Error("--url must start with http:// or https://.");
  const token = process.env.TIDEMARK_ADMIN_KEY;
  if (!token) throw new Error("Set TIDEMARK_ADMIN_KEY to an admin key.");

  const api = createApi({ url: values.url, token });
  const source = rowTypes(bodyOf(await api.GET("/v1/collections/{name}", { params: { path: { name } } })));
  if (values.output) await writeFile(values.output, source);
  else process.stdout.write(source);
}

try {
  await main();
} catch (error) {
  const { message, cause } = error as Error;
  console.error(`tidemark-types: ${message}${cause instanceof Error ? ` (${cause.message})` : ""}`);
  process.exitCode = 1;
}
