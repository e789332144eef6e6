import { defineConfig } from "@playwright/test";
import { chromiumLaunchOptions } from "./e2e/support/chromium";

export default defineConfig({
  testDir: "e2e",
  testMatch: "**/*.spec.ts",
  // Each file has a server and a database of its own.
  workers: "100%",
  build: { external: ["**/dist/**"] },
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: { launchOptions: chromiumLaunchOptions(), actionTimeout: 30_000, screenshot: "only-on-failure" },
});
