const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });
export const ZONE = MOMENT.resolvedOptions().timeZone;
const SIZE_UNITS = ["B", "kB", "MB", "GB", "TB"];
const DURATION_UNITS = ["year", "month", "week", "day", "hour", "minute", "second"];
const UNIT_SECONDS = [365 * 86_400, 30 * 86_400, 7 * 86_400, 86_400, 3600, 60, 1];
const DURATION = /^P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?$/i;

/** @param {string | number} time */
export function moment(time) {
  if (typeof time === "string" && isRelative(time)) return `${duration(time.slice(1))} ago`;
  return Number.isNaN(new Date(time).getTime()) ? String(time) : MOMENT.format(new Date(time));
}

/** @param {string} time such as `-PT2M` */
export const isRelative = (time) => time.startsWith("-");

/**
 * @param {number} amount
 * @param {string} noun
 * @param {string} [plural]
 */
export const count = (amount, noun, plural = `${noun}s`) =>
  `${amount.toLocaleString()} ${amount === 1 ? noun : plural}`;

/** @param {number} bytes */
export function size(bytes) {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), SIZE_UNITS.length - 1);
  return `${(bytes / 1000 ** power).toLocaleString(undefined, { maximumFractionDigits: 1 })}\u00a0${SIZE_UNITS[power]}`;
}

/**
 * `P60D` as "60 days".
 * @param {string} iso
 */
export function duration(iso) {
  const parts = DURATION.exec(iso)?.slice(1) ?? [];
  return DURATION_UNITS.flatMap((unit, i) => (parts[i] ? count(Number(parts[i]), unit) : [])).join(" ") || iso;
}

/**
 * 5400 as "1 hour".
 * @param {number} seconds
 */
export function roughly(seconds) {
  const place = UNIT_SECONDS.findIndex((unit) => seconds >= unit);
  return place < 0
    ? "Under a second"
    : count(Math.floor(seconds / (UNIT_SECONDS[place] ?? 1)), DURATION_UNITS[place] ?? "");
}

/**
 * `tracking_started` as "Tracking started".
 * @param {string} code
 */
export function sentence(code) {
  const words = code.replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/**
 * A time as a `datetime-local` input wants it. A relative one is only shown, so months of 30 days are near enough.
 * @param {string | undefined} time
 */
export function localTime(time = "") {
  const parts = isRelative(time) && DURATION.exec(time.slice(1));
  const ago = parts ? UNIT_SECONDS.reduce((sum, seconds, i) => sum + seconds * Number(parts[i + 1] ?? 0), 0) : NaN;
  const date = new Date(isRelative(time) ? Date.now() - ago * 1000 : time);
  if (Number.isNaN(date.getTime())) return "";
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}
