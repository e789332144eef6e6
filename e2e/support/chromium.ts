import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { LaunchOptions } from "@playwright/test";

// The headless shell comes first: it opens a page in a fraction of the time that the whole browser takes.
const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const MAC_APPS = ["Chromium", "Google Chrome"].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);

/** The browser named by COUNTERSIGN_CHROMIUM, or one that is installed. With neither, Playwright looks for its own. */
export function chromiumLaunchOptions(): LaunchOptions {
  const onPath = NAMES.flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((dir) => join(dir, name)));
  return {
    executablePath: process.env.COUNTERSIGN_CHROMIUM || [...onPath, ...MAC_APPS].find((path) => existsSync(path)),
    args: ["--disable-gpu", "--disable-quic"],
  };
}
