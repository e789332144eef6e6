export { logMatchesSigned } from "./signing/days";
export type { SignedHead } from "./signing/last-signed";
export { openSigner } from "./signing/signing-key";
