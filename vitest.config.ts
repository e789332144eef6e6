import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    include: ["{lib,db,clients,components,app,bench,scripts,testing}/**/*.test.{ts,tsx}"],
    tags: [{ name: "slow", description: "Left out of `npm run test:quick`.", timeout: 180_000 }],
    globalSetup: "testing/support/test-bundle.ts",
    // Loading the modules again for each file would take longer than most files' tests.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    // The default leaves one core idle, which on a small machine doubles the time.
    maxWorkers: "100%",
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
