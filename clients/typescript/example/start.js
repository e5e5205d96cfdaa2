import { once } from "node:events";
import { connect, startService } from "../test/support/service.js";
import { serve, setUp } from "./server.js";

const { address, stop } = await startService();
const service = connect(address);
try {
  await setUp(service);
  await service.close();
  const { url } = await serve(service);
  console.log(`Open ${url}?user=ann and ${url}?user=meg, and take one offline. Ctrl-C stops it and removes its data.`);
  await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
} finally {
  await stop();
}
