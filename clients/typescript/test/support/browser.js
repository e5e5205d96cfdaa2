import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** `chromium` from PATH, or the browser that CHROMIUM names. */
function options() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return { executablePath, args: ["--disable-gpu", "--disable-quic"] };
}

export function launchBrowser() {
  return chromium.launch(options());
}

/** The contexts of `launchBrowser` keep IndexedDB in memory. This one writes it to the profile directory. */
export function launchOnDisk(profile) {
  return chromium.launchPersistentContext(profile, options());
}
