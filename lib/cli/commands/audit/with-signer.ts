import { openSigner, type Signer } from "@/lib/audit/signing-key";
import type { Gate } from "@/lib/gate/gate";
import { readConfig } from "@/lib/server/config";
import type { Cli } from "../../context";

export function withSigner<Result>(cli: Cli, use: (gate: Gate, signer: Signer) => Promise<Result>): Promise<Result> {
  return cli.withDesk(({ gate }) => use(gate, openSigner(readConfig(cli.env))));
}
