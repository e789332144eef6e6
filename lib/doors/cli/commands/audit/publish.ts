import { resolve } from "node:path";
import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { Cli } from "@/lib/doors/cli/common/context";
import type { PublishTarget } from "@/lib/features/audit/publish/targets";

function describe(targets: readonly PublishTarget[]): string {
  const lines = targets.map(
    ({ id, shown, waiting, failures, result }) =>
      `${id}  ${shown}  ${waiting === 0 ? "up to date" : `${waiting} waiting`}${failures > 0 ? ` (${result})` : ""}`,
  );
  return lines.join("\n") || "Checkpoints are published nowhere.";
}

export function addPublish(audit: Command, cli: Cli): void {
  audit
    .command("publish [folder-or-url]")
    .description("sign a checkpoint and publish it; a folder or URL given here gets every checkpoint from now on")
    .option("--list", "only show where checkpoints go")
    .option("--remove <id>", "stop publishing to a place")
    .action(async (address: string | undefined, { list, remove }: { list?: boolean; remove?: string }) => {
      if ([address, list, remove].filter((given) => given !== undefined).length > 1) {
        throw refusal("invalid_input", "Give only one of a folder or URL, --list and --remove.");
      }
      if (address?.trim() === "") throw refusal("invalid_input", "The folder or URL is empty.");
      const [{ addTarget, isUrlLike, listTargets, removeTarget }, { publishCheckpoints }, { checkpointNow }, { withSigner }] =
        await Promise.all([
          import("@/lib/features/audit/publish/targets"),
          import("@/lib/features/audit/publish/publish"),
          import("@/lib/features/audit/signing/days"),
          import("./with-signer"),
        ]);
      await withSigner(cli, async ({ store, clock }, signer) => {
        if (remove !== undefined) await removeTarget(store, clock, COMMAND_LINE, remove);
        if (address) await addTarget(store, clock, COMMAND_LINE, isUrlLike(address) ? address : resolve(address));
        const sends = !list && remove === undefined;
        if (sends) {
          if ((await listTargets(store.db)).length === 0) throw refusal("invalid_input", "Name a folder or a URL to publish to.");
          await checkpointNow(store, signer, clock);
          await publishCheckpoints(store.db, clock, { now: true });
        }
        const targets = await listTargets(store.db);
        cli.report({ json: { targets }, text: describe(targets), failed: sends && targets.some(({ failures }) => failures > 0) });
      });
    });
}
