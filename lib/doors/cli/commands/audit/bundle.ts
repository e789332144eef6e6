import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import type { Cli } from "@/lib/doors/cli/common/context";
import { writeNewFile } from "@/lib/doors/cli/common/files";

export function addBundle(audit: Command, cli: Cli): void {
  audit
    .command("bundle <id>")
    .description("write one decision's trace, proofs and checkpoint as a page to read and verify offline")
    .option("--out <file>", "a file that does not exist yet (default: decision-ID.html)")
    .action(async (id: string, { out }: { out?: string }) => {
      const [{ bundleFileName, makeBundle }, { checkpointNow }, { requireReadable }, { withSigner }] = await Promise.all([
        import("@/lib/features/audit/bundle/make-bundle"),
        import("@/lib/features/audit/signing/days"),
        import("@/lib/features/decisions/trace/readable-decision"),
        import("./with-signer"),
      ]);
      const { page, checkpoint } = await withSigner(cli, async ({ store, clock }, signer) => {
        await requireReadable(store.db, COMMAND_LINE, id);
        const signed = await checkpointNow(store, signer, clock);
        return { page: await makeBundle(store.db, id, signed), checkpoint: signed };
      });
      const file = out ?? bundleFileName(id);
      await writeNewFile(file, page);
      cli.report({
        json: { file, bytes: Buffer.byteLength(page), checkpoint },
        text: `Wrote ${file}. It holds this decision's prompts and the account's positions.\nOpen it in a browser, and check it with "countersign audit verify FILE".`,
      });
    });
}
