import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import type { Cli } from "@/lib/doors/cli/common/context";

export function addRotate(audit: Command, cli: Cli): void {
  audit
    .command("rotate")
    .description("replace the signing key; the old key signs the new, and is overwritten")
    .option("--lost", "the old key is gone: go on with one that it has not signed")
    .action(async (options: { lost?: boolean }) => {
      const [{ rotateKey }, { withSigner }] = await Promise.all([
        import("@/lib/features/audit/signing/rotate"),
        import("./with-signer"),
      ]);
      const key = await withSigner(cli, ({ store, clock }, signer) => rotateKey(store, signer, clock, COMMAND_LINE, options));
      const trust = key.endorsedBy
        ? "The old key signed it, so whoever trusts the old key can verify what follows."
        : 'Nothing vouches for it: give the output of "countersign audit key" to every reviewer.';
      cli.report({ json: key, text: `The key ${key.keyId} signs from now on.\n${trust}` });
    });
}
