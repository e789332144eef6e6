import { parseInput, refusal } from "@/lib/core/errors";
import { accountIdSchema } from "@/lib/core/names";
import type { AccountState } from "@/lib/core/state/account-state";
import type { Cli } from "@/lib/doors/cli/common/context";
import { loadAccount } from "@/lib/doors/cli/common/load-account";
import type { Desk } from "@/lib/gate/desk";
import { hasTrait } from "@/lib/venues";
import type { ProxyOptions } from ".";

const atAlpaca = ({ config }: AccountState): boolean => hasTrait(config, "hasProxy");

/** The account that was named, or the only one at Alpaca. */
export async function proxyAccount(desk: Desk, id: string | undefined): Promise<AccountState> {
  if (id !== undefined) {
    const state = await loadAccount(desk, id);
    if (atAlpaca(state)) return state;
    throw refusal("invalid_input", `--account: ${id} is not at Alpaca. "countersign mcp" serves any account.`);
  }
  const states = await Promise.all((await desk.store.accountIds()).map((each) => loadAccount(desk, each)));
  const [only, ...others] = states.filter(atAlpaca);
  if (!only) throw refusal("not_found", 'There is no Alpaca account yet. "countersign proxy init" opens one.');
  if (others.length === 0) return only;
  throw refusal("invalid_input", `--account: choose one of ${[only, ...others].map(({ config }) => config.id).join(", ")}.`);
}

export async function proxyAccountId(cli: Cli, { account, url }: ProxyOptions): Promise<string> {
  if (url === undefined) return (await cli.withDesk((desk) => proxyAccount(desk, account))).config.id;
  if (account === undefined) throw refusal("invalid_input", "--account: it is needed with --url.");
  return parseInput(accountIdSchema, account, "--account");
}
