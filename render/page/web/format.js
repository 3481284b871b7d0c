// Quantities as text, in the same digits as base/text.c gives them on the command line.

/** @param {number} count */
export function formatCount(count) {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/**
 * "1 tile", "2 tiles"
 * @param {number} count
 * @param {string} noun
 */
export function formatCounted(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * As printf() has it. toFixed() alone differs where a value lies exactly half way, as sizes in
 * binary units often do: it rounds those up, and printf() to the even digit.
 * @param {number} value
 * @param {number} decimals
 */
function fixed(value, decimals) {
  const isHalfWay = (value * 2 ** (decimals + 1)) % 2 === 1;
  const scale = 10 ** decimals;
  return (isHalfWay ? (2 * Math.round((value * scale) / 2)) / scale : value).toFixed(decimals);
}

/**
 * @param {number} amount at least 0
 * @param {number} factor from one unit to the next
 * @param {string[]} units
 */
function threeDigits(amount, factor, units) {
  let unit = 0;
  while (unit + 1 < units.length && amount / factor ** unit >= 999.5) unit++;
  const value = amount / factor ** unit;
  const decimals = unit === 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
  return `${fixed(value, decimals)} ${units[unit]}`;
}

/** @param {number} bytes */
export function formatBytes(bytes) {
  return threeDigits(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB"]);
}

/** @param {number} span */
export function formatSpan(span) {
  return threeDigits(span, 1000, ["ns", "µs", "ms", "s"]);
}

/**
 * "10 ms", where formatSpan() gives "10.0 ms".
 * @param {number} span
 */
export function formatRoundSpan(span) {
  return formatSpan(span).replace(/\.0+ /, " ");
}

/**
 * 382.900000, for a column.
 * @param {number} time
 */
export function formatAlignedMs(time) {
  const digits = String(Math.abs(time)).padStart(7, "0");
  return `${time < 0 ? "-" : ""}${digits.slice(0, -6)}.${digits.slice(-6)}`;
}

/**
 * 382.9, with no unit and no trailing zeros.
 * @param {number} time
 */
export function formatExactMs(time) {
  return formatAlignedMs(time).replace(/\.?0*$/, "");
}

/**
 * `time` in the unit that suits times up to `largest`, with digits enough to tell `step` apart.
 * @param {number} time
 * @param {number} largest
 * @param {number} step
 */
export function formatClock(time, largest, step) {
  const [size, unit] = largest >= 1e10 ? [1e9, "s"] : largest >= 1e6 ? [1e6, "ms"] : [1e3, "µs"];
  let decimals = 0;
  for (let digit = size; digit > Math.max(step, 1); digit /= 10) decimals++;
  return `${fixed(time / size, decimals)} ${unit}`;
}

/**
 * "+3" or "−3"
 * @param {number} value
 * @param {(size: number) => string} format
 */
export function formatSigned(value, format) {
  return `${value > 0 ? "+" : value < 0 ? "−" : ""}${format(Math.abs(value))}`;
}

/**
 * The least of 1, 2, 5, 10, 20 and so on, or their tenths, that is at least `least`.
 * @param {number} least
 */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((digit) => digit * power >= least) || 10);
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} term
 */
export function sumOf(items, term) {
  return items.reduce((sum, item) => sum + term(item), 0);
}
