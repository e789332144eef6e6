import type { Actor } from "@/lib/core/actor";

/** Who makes the closes that nobody proposed. It counts as an operator, so no holding period keeps them back. */
export const THE_GATE: Actor = { name: "the gate", role: "operator", accounts: null };
