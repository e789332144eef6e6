import { mandatePage } from "./mandate-page";
import { reasonCodesPage } from "./reason-codes-page";

export const REFERENCE_FOLDER = new URL("../../docs/reference/", import.meta.url);

/** By file name. A page that is listed here is written by `npm run docs`, and tested against the code. */
export const REFERENCE_PAGES: Record<string, () => string> = {
  "mandate.md": mandatePage,
  "reason-codes.md": reasonCodesPage,
};
