import type { Mandate } from "@/lib/core/rules";
import type { Desk } from "@/lib/gate/desk";

export interface AddOptions {
  venue: string;
  mandate: string;
  cash?: string;
  feeBps?: string;
  currency?: string;
  accountId?: string;
  envFile?: string;
  live?: boolean;
  evidence?: string;
  name?: string;
}

export type VenueFlag = Exclude<keyof AddOptions, "venue" | "mandate">;

/** How `account add` opens an account at one kind of venue. */
export interface Opener {
  flags: readonly VenueFlag[];
  /** Checks the flags before the database is opened, and gives the work to do in it. */
  prepare(id: string, options: AddOptions, mandate: Mandate): (desk: Desk) => Promise<{ text: string; warnings?: string[] }>;
}
