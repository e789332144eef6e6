import type { NextConfig } from "next";

export default {
  distDir: process.env.COUNTERSIGN_NEXT_DIR || ".next",
  // `npm run typecheck` checks the types, so that a user's first start does not wait for it.
  typescript: { tsconfigPath: "tsconfig.next.json", ignoreBuildErrors: true },
  turbopack: { root: import.meta.dirname },
  allowedDevOrigins: ["127.0.0.1"],
  images: { unoptimized: true },
  agentRules: false,
  devIndicators: false,
  poweredByHeader: false,
} satisfies NextConfig;
