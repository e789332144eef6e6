import type { Desk } from "@/lib/gate/desk";
import type { VenueDirectory } from "@/lib/venues/common/venue";

/** Keeps one venue per account, and forgets it with the desk, as a real restart would. */
export function untilRestart(desk: () => Desk, connect: VenueDirectory): VenueDirectory {
  const known = new Map<string, { desk: Desk; venue: ReturnType<VenueDirectory> }>();
  return (account) => {
    if (known.get(account.id)?.desk !== desk()) known.set(account.id, { desk: desk(), venue: connect(account) });
    return known.get(account.id)?.venue ?? null;
  };
}
