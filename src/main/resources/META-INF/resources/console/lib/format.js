const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const SIZE_UNITS = ["B", "kB", "MB", "GB", "TB"];
const DURATION_UNITS = ["year", "month", "week", "day", "hour", "minute", "second"];
const DURATION = /^P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?$/;

/** @param {string | number} time */
export const moment = (time) => (Number.isNaN(new Date(time).getTime()) ? String(time) : MOMENT.format(new Date(time)));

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
  return `${(bytes / 1000 ** power).toLocaleString(undefined, { maximumFractionDigits: 1 })} ${SIZE_UNITS[power]}`;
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
 * `tracking_started` as "Tracking started".
 * @param {string} code
 */
export function sentence(code) {
  const words = code.replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/**
 * A time as a `datetime-local` input wants it, or nothing if it is relative.
 * @param {string | undefined} time
 */
export function localTime(time) {
  const date = new Date(time && !time.startsWith("-") ? time : NaN);
  if (Number.isNaN(date.getTime())) return "";
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}
