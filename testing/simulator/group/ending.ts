import { calmFor } from "./acts";
import { checkRecord, checkTotals } from "./at-rest";
import type { Fund } from "./checks/fund";
import type { Member } from "./checks/member";
import { call, type Invariant, type Step } from "./model/script";
import type { Stage } from "./stage";

/** The paper venue keeps a fault for its next order, however late that comes, so a close may need a second try. */
const MOST_TRIES = 2;

const passesAfter = (waits: number[]): Step[] => waits.flatMap((seconds) => [[call("wait", { seconds })], [call("sync")]]);

/** Under a full halt of every group, the agents close what they hold. */
function* closeByHand(fund: Fund): Iterable<Step> {
  for (const { name, halt } of fund.groups.values())
    if (!halt || halt === "pause") yield [call("halt", { group: name, level: "full" })];
  for (let tries = 1; tries <= MOST_TRIES; tries++) {
    const closes = [...fund.members.values()].flatMap(({ id, latest }) =>
      Object.keys(latest.positions).map((symbol, n) =>
        call("propose", { account: id, requestId: `last-${tries}-${n}`, action: { type: "close", symbol } }),
      ),
    );
    if (closes.length > 0) yield* [closes, ...passesAfter([61, 61])];
  }
}

async function checkFlat(stage: Stage, fund: Fund, members: Iterable<Member>, invariant: Invariant): Promise<void> {
  for (const { id } of members) {
    const { positions } = await stage.booksOf(id);
    if (Object.keys(positions).length > 0)
      fund.fail(invariant, `every fault has ended, and closes left ${id} with ${JSON.stringify(positions)}`);
  }
}

async function* flatten(stage: Stage, fund: Fund): AsyncIterable<Step> {
  const groups = [...fund.groups.values()];
  yield groups.map(({ name }, gate) => call("halt", { group: name, level: "flatten" }, gate));
  yield* passesAfter([61, 61, 61]);
  await checkFlat(
    stage,
    fund,
    groups.flatMap(({ members }) => members),
    "gate_closes",
  );
}

/** Ends every fault, gives the gates the time and the reads that they are entitled to, and then closes whatever is held. */
export async function* endingOf(stage: Stage, fund: Fund): AsyncIterable<Step> {
  stage.disarm();
  yield [...fund.members.keys()].flatMap(calmFor);
  yield* passesAfter([61, 61, 61]);
  await checkTotals(stage, fund);

  if (fund.opening.endsWithFlatten) yield* flatten(stage, fund);
  yield* closeByHand(fund);
  await checkFlat(stage, fund, fund.members.values(), "way_out");
  await checkTotals(stage, fund);
  await checkRecord(stage, fund);
}
