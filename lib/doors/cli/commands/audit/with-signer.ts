import type { Cli } from "@/lib/doors/cli/common/context";
import { readConfig } from "@/lib/doors/runtime/config";
import { openSigner, type Signer } from "@/lib/features/audit/signing/signing-key";
import type { Gate } from "@/lib/gate/gate";

export function withSigner<Result>(cli: Cli, use: (gate: Gate, signer: Signer) => Promise<Result>): Promise<Result> {
  return cli.withDesk(({ gate }) => use(gate, openSigner(readConfig(cli.env))));
}
