/** As in "1 trade" and "1,200 trades". */
export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;

/** The text's start, without the half of a surrogate pair that a cut can leave, which could not be stored. */
export const startOf = (text: string, characters: number): string => text.slice(0, characters).replace(/\p{Cs}/gu, "\uFFFD");

const DECIMAL = /^(-?)(\d+)(?:\.(\d+))?$/;

/** Groups the digits of an exact decimal and never rounds it. Any other text is left as it is. */
export function formatDecimal(value: string, leastPlaces = 0): string {
  const [, sign, whole, fraction = ""] = DECIMAL.exec(value) ?? [];
  if (whole === undefined) return value;
  const places = fraction.padEnd(leastPlaces, "0");
  return `${sign ? "−" : ""}${whole.replace(/\B(?=(\d{3})+$)/g, ",")}${places ? `.${places}` : ""}`;
}

const rest = (count: number, unit: string): string => (count > 0 ? ` ${count} ${unit}` : "");

export function formatDuration(ms: number): string {
  if (ms < 0) return `−${formatDuration(-ms)}`;
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${Math.floor(ms / 100) / 10} s`;
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes < 60) return `${minutes} min${rest(seconds % 60, "s")}`;
  if (hours < 24) return `${hours} h${rest(minutes % 60, "min")}`;
  return `${Math.floor(hours / 24)} d${rest(hours % 24, "h")}`;
}

/** Every line of someone's text is marked as quoted, so that none of it can pass for a heading of ours. */
export const quoted = (prose: string): string[] => prose.split(/\r\n|(?!\t)[\p{Cc}\u2028\u2029]/u).map((line) => `> ${line}`);

export const section = (heading: string, lines: string[]): string[] => (lines.length > 0 ? ["", `## ${heading}`, ...lines] : []);
