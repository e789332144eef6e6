const MISSING = "–";

/** A statistic, rounded for reading. One that could not be computed is a dash, never a zero. */
export function statistic(value: number | null | undefined, places = 2): string {
  if (value === null || value === undefined || !Number.isFinite(value)) return MISSING;
  const text = Math.abs(value).toLocaleString("en-US", { minimumFractionDigits: places, maximumFractionDigits: places });
  return value < 0 && /[1-9]/.test(text) ? `−${text}` : text;
}

export const whole = (value: number | null | undefined): string => statistic(value, 0);

export function percent(fraction: number | null | undefined, places = 1): string {
  const text = statistic(typeof fraction === "number" ? 100 * fraction : null, places);
  return text === MISSING ? text : `${text}%`;
}

/** Rounded down, so that a probability just short of the bar never reads as having met it. */
export const probability = (value: number | null | undefined): string =>
  statistic(typeof value === "number" ? Math.floor(value * 1000 + 1e-9) / 1000 : null, 3);
