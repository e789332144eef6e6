import { IANAZone } from "luxon";

export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

export interface Preferences {
  theme: Theme;
  zone: string;
}

// They are cookies so that the server draws the first paint in the chosen theme and zone.
const COOKIES: Record<keyof Preferences, string> = { theme: "countersign-theme", zone: "countersign-zone" };
const YEAR_SECONDS = 31_536_000;

export function readPreferences(cookie: (name: string) => string | undefined): Preferences {
  const zone = cookie(COOKIES.zone);
  return {
    theme: THEMES.find((theme) => theme === cookie(COOKIES.theme)) ?? "system",
    zone: zone && IANAZone.isValidZone(zone) ? zone : "UTC",
  };
}

export function preferenceCookie(key: keyof Preferences, value: string): string {
  return `${COOKIES[key]}=${encodeURIComponent(value)}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
}
