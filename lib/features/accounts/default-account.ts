import { COMMAND_LINE } from "@/lib/core/actor";
import { isRefusal, refusal } from "@/lib/core/errors";
import { readMandate, starterMandate } from "@/lib/core/mandate/file";
import { openAccount } from "@/lib/gate/accounts/open-account";
import type { Desk } from "@/lib/gate/desk";

const SANDBOX = { id: "sandbox", cash: "10000" };
/** Paper quotes are shared by every paper account, so a made-up price gets a made-up symbol. */
const QUOTE = { symbol: "DEMO", bid: "99.99", ask: "100.01" };
const MAX_ACCOUNTS_NAMED = 10;

async function openSandbox(desk: Desk, note: (text: string) => void): Promise<void> {
  const mandate = {
    ...readMandate(starterMandate([QUOTE.symbol]), "the starter mandate"),
    instructions: `This is a practice account. ${QUOTE.symbol} is a made-up symbol, and no order reaches a broker.`,
  };
  await desk.paper.setQuote({ ...QUOTE, ages: false });
  try {
    await openAccount(desk, COMMAND_LINE, { venue: "paper", ...SANDBOX, mandate });
    note(
      `There was no account, so the paper account "${SANDBOX.id}" was opened with ${SANDBOX.cash} USD and the starter ` +
        `mandate. It may trade ${QUOTE.symbol}, a made-up symbol.`,
    );
  } catch (error) {
    // A client may start two bridges at once.
    if (!isRefusal(error, "already_exists")) throw error;
  }
}

/** The account of a local agent that names none. A live account is never chosen for it. */
export async function defaultAccount(desk: Desk, note: (text: string) => void): Promise<string> {
  const ids = await desk.store.accountIds();
  if (ids.length === 0) {
    await openSandbox(desk, note);
    return SANDBOX.id;
  }
  const chosen = ids.length === 1 ? ids[0] : ids.find((id) => id === SANDBOX.id);
  if (chosen && (await desk.gate.load(chosen)).config.evidence !== "live") return chosen;
  const named = ids.slice(0, MAX_ACCOUNTS_NAMED).join(", ") + (ids.length > MAX_ACCOUNTS_NAMED ? ", …" : "");
  throw refusal("invalid_input", `--account: name the account that the agent may trade (${named}).`);
}
