import { PAPER_ADAPTER, type PaperExchange } from "./paper";
import type { VenueDirectory } from "./venue";

export function createVenueDirectory({ paper }: { paper: PaperExchange }): VenueDirectory {
  return (account) => (account.adapter === PAPER_ADAPTER ? paper.venueFor(account.id) : null);
}
