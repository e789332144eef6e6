import type { Command } from "commander";
import type { Cli } from "@/lib/doors/cli/common/context";

export function addCheckpoint(audit: Command, cli: Cli): void {
  audit
    .command("checkpoint")
    .description("sign the log as it stands, and print the checkpoint to keep")
    .action(async () => {
      const [{ checkpointNow }, { withSigner }] = await Promise.all([
        import("@/lib/features/audit/signing/days"),
        import("./with-signer"),
      ]);
      const checkpoint = await withSigner(cli, ({ store, clock }, signer) => checkpointNow(store, signer, clock));
      cli.report({ json: checkpoint, text: JSON.stringify(checkpoint) });
    });
}
