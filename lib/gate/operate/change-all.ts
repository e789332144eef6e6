import { type EventBodies, newEvent } from "@/lib/core/events/events";
import type { Gate } from "../gate";

type Summary = { [Type in "accounts.halted" | "accounts.resumed"]: [Type, Omit<EventBodies[Type], "accounts">] };

/** Stores its event with `mark` in it, and gives whether there was anything to change. */
export type ChangeOne = (account: string, mark: { withAll?: true }) => Promise<boolean>;

/** Changes each account. If there are several, one more event lists those that changed, so that they make one notice. */
export async function changeAll(
  gate: Gate,
  ids: string[],
  changeOne: ChangeOne,
  ...[type, body]: Summary[keyof Summary]
): Promise<void> {
  const areSeveral = ids.length > 1;
  const changing = ids.map((id) => changeOne(id, areSeveral ? { withAll: true } : {}));
  // One account's refusal is given only once the others have had their turn.
  const results = await Promise.allSettled(changing);
  const accounts = ids.filter((_, index) => results[index]?.status === "fulfilled" && results[index].value);
  if (areSeveral && accounts.length > 0)
    await gate.followUp(gate.store.append([newEvent(type, gate.now(), { ...body, accounts })]));
  await Promise.all(changing);
}
