export { stillHolds } from "./signing/days";
export { openSigner } from "./signing/signing-key";
export type { Signed } from "./signing/witness";
