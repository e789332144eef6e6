import type { Command } from "commander";
import type { Cli } from "@/lib/doors/cli/common/context";

export function addKey(audit: Command, cli: Cli): void {
  audit
    .command("key")
    .description("print the public key that signs checkpoints, to give to a reviewer")
    .action(async () => {
      const [{ activeKey, listKeys }, { withSigner }] = await Promise.all([
        import("@/lib/features/audit/signing/keys"),
        import("./with-signer"),
      ]);
      await withSigner(cli, async ({ store, clock }, signer) => {
        const { keyId, publicKey } = await activeKey(store, signer, clock);
        cli.report({ json: { keyId, publicKey, keys: await listKeys(store.db) }, text: publicKey });
      });
    });
}
