import { sha256 } from "./hash";

const idOf = (...parts: (string | number)[]): string => sha256(JSON.stringify(parts)).slice(0, 24);

/** Derived and not drawn, so that a repeat of a request finds its decision, and its order, in any process. */
export const decisionIdFor = (account: string, requestId: string): string => idOf(account, requestId);

export const evaluationIdFor = (account: string, requestId: string, accountVersion: number): string =>
  idOf(account, requestId, accountVersion);
