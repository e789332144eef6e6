import { defineConfig } from "@playwright/test";
import { chromiumLaunchOptions } from "./e2e/support/chromium";

export default defineConfig({
  testDir: "e2e",
  testMatch: "**/*.spec.ts",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  forbidOnly: Boolean(process.env.CI),
  // A test that passes only on its retry is listed as flaky.
  retries: process.env.CI ? 1 : 0,
  reporter: "list",
  use: { launchOptions: chromiumLaunchOptions(), actionTimeout: 15_000, screenshot: "only-on-failure" },
});
