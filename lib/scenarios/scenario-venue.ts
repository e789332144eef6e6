import type { Actor } from "@/lib/core/actor";
import type { Clock } from "@/lib/core/time";
import type { Desk } from "@/lib/gate/desk";
import { openPaperAccount, type PaperAccountRequest } from "@/lib/gate/open-paper-account";
import type { PaperExchange } from "@/lib/venues/paper";
import type { VenueDirectory } from "@/lib/venues/venue";

/** The far side of a scenario: where its accounts are held, and what its venue steps act on. */
export interface ScenarioVenue {
  controls(): Pick<PaperExchange, "setQuote" | "control" | "fill" | "adjust" | "split" | "ledger">;
  openAccount(actor: Actor, request: PaperAccountRequest): Promise<void>;
  /** Consulted before the built-in venues. */
  directory?: VenueDirectory;
  close?(): Promise<void>;
}

/** A restart replaces the desk, so it is asked for at each use. */
export type OpenScenarioVenue = (desk: () => Desk, clock: Clock) => ScenarioVenue;

export const onPaper: OpenScenarioVenue = (desk) => ({
  controls: () => desk().paper,
  openAccount: (actor, request) => openPaperAccount(desk().gate, desk().paper, actor, request),
});
