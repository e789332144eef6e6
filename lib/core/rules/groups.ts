import { type Decimal, type DecimalText, dec, max, min, ZERO } from "../decimal";
import type { GroupFacts, LossRoom, World } from "../world/world";
import { finding, ONLY_REDUCE, type Rules, reason, type SizeLimit, type Sizing, WAIT } from "./rule";
import { SMALLER } from "./size";
import type { Finding } from "./types";

// An agent reads these checks, so they hold the room that is left and never a total. With several groups, the tightest counts.

const groupsIn = (world: World): GroupFacts[] => world.mandate.groups ?? [];

export const assetRoomIn = ({ assets = [] }: GroupFacts, symbol: string): NonNullable<GroupFacts["assets"]>[number] | undefined =>
  assets.find(({ symbols }) => symbols.includes(symbol));

function withinRooms({ exposure, unitValue }: Sizing, rooms: readonly DecimalText[]): SizeLimit | null {
  if (rooms.length === 0) return null;
  const left = max(ZERO, rooms.map(dec).reduce(min));
  const closing = max(ZERO, exposure.neg());
  const opening = (qty: Decimal): Decimal => max(ZERO, qty.minus(closing)).times(unitValue);
  return { room: left.div(unitValue).plus(closing), actual: opening, limit: left };
}

export const isPassed = ({ latched, room }: LossRoom): boolean => latched || dec(room).lt(0);
const lossRoomsIn = (world: World, key: "dailyLoss" | "drawdown"): LossRoom[] =>
  groupsIn(world).flatMap((group) => group[key] ?? []);

export const hasGroupLoss = (world: World, key: "dailyLoss" | "drawdown"): boolean => lossRoomsIn(world, key).some(isPassed);

function lossWithin(world: World, key: "dailyLoss" | "drawdown"): Finding | null {
  if (lossRoomsIn(world, key).length === 0) return null;
  const passed = hasGroupLoss(world, key);
  return finding(!passed, passed ? "passed" : "within the limit", "within the limit");
}

export const GROUP_LOSS_RULES = {
  group_daily_loss: {
    ...reason("policy", "text", "Group's daily loss", "the group's daily loss limit was passed"),
    advice: `Entries reopen on the group's next trading day. ${ONLY_REDUCE}`,
    since: 2,
    keys: [],
    needs: [],
    entry: ({ now }) => lossWithin(now, "dailyLoss"),
    withholds: ({ world }) => hasGroupLoss(world, "dailyLoss"),
  },
  group_drawdown: {
    ...reason("policy", "text", "Group's drawdown", "the group's drawdown limit was passed"),
    advice: `Only an operator can resume the group. ${ONLY_REDUCE}`,
    since: 2,
    keys: [],
    needs: [],
    entry: ({ now }) => lossWithin(now, "drawdown"),
    withholds: ({ world }) => hasGroupLoss(world, "drawdown"),
  },
} satisfies Rules;

export const lacksGroupMember = (world: World): boolean => groupsIn(world).some(({ othersKnown }) => !othersKnown);

export const GROUP_RULES = {
  group_unavailable: {
    ...reason("state", "text", "Group's members known", "another member of the group had not been read for too long"),
    advice: `${WAIT} ${ONLY_REDUCE}`,
    since: 2,
    keys: [],
    needs: [],
    sending({ now }) {
      const lacksOne = lacksGroupMember(now);
      return groupsIn(now).length === 0 ? null : finding(!lacksOne, lacksOne ? "not all read" : "all read", "all read");
    },
    withholds: ({ world }) => lacksGroupMember(world),
  },
  group_gross_exposure: {
    ...reason("policy", "money", "Room in the group", "it needs more room than the group's limit on gross exposure has left"),
    advice: SMALLER,
    since: 2,
    keys: [],
    needs: [],
    positionSize: (sizing) =>
      withinRooms(
        sizing,
        groupsIn(sizing.world).flatMap(({ grossRoom }) => grossRoom ?? []),
      ),
  },
  group_asset_exposure: {
    ...reason("policy", "money", "Room in the asset", "it needs more room than the group's limit on the asset has left"),
    advice: SMALLER,
    since: 2,
    keys: [],
    needs: [],
    positionSize: (sizing) =>
      withinRooms(
        sizing,
        groupsIn(sizing.world).flatMap((group) => assetRoomIn(group, sizing.symbol)?.[sizing.side] ?? []),
      ),
  },
} satisfies Rules;
