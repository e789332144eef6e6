import { apiPage } from "./api-page";
import { cliPage } from "./cli-page";
import { mandatePage } from "./mandate-page";
import { mcpPage } from "./mcp-page";
import { reasonCodesPage } from "./reason-codes-page";

export const REFERENCE_FOLDER = new URL("../../docs/reference/", import.meta.url);

/** By file name. A page that is listed here is written by `npm run docs`, and tested against the code. */
export const REFERENCE_PAGES: Record<string, () => string | Promise<string>> = {
  "api.md": apiPage,
  "cli.md": cliPage,
  "mcp.md": mcpPage,
  "mandate.md": mandatePage,
  "reason-codes.md": reasonCodesPage,
};
