import { resolve } from "node:path";
import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { Cli } from "@/lib/doors/cli/common/context";
import { writeNewFile } from "@/lib/doors/cli/common/files";
import { collect } from "@/lib/doors/cli/common/options";
import { publishCheckpoints } from "@/lib/features/audit/publish/publish";
import type { PublishTarget } from "@/lib/features/audit/publish/targets";
import { addTarget, isUrlLike, listTargets, removeTarget } from "@/lib/features/audit/publish/targets";
import { checkpointNow } from "@/lib/features/audit/signing/days";
import { activeKey, listSigningKeys } from "@/lib/features/audit/signing/keys";
import { rotateKey } from "@/lib/features/audit/signing/rotate";
import { openSigner, type Signer } from "@/lib/features/audit/signing/signing-key";
import type { Gate } from "@/lib/gate/gate";
import { addCompleteness } from "./completeness";
import { addExport } from "./export";
import { addTimestamps } from "./timestamps";
import { verificationText } from "./verification-text";
import type { TrustOptions } from "./verify";

// What reads certificates or judges an account is loaded on demand, since most sub-commands do neither.

function withSigner<Result>(cli: Cli, use: (gate: Gate, signer: Signer) => Promise<Result>): Promise<Result> {
  return cli.withDesk(({ gate }) => use(gate, openSigner(cli.config())));
}

function describe(targets: readonly PublishTarget[]): string {
  const lines = targets.map(
    ({ id, shown, waiting, failures, result }) =>
      `${id}  ${shown}  ${waiting === 0 ? "up to date" : `${waiting} waiting`}${failures > 0 ? ` (${result})` : ""}`,
  );
  return lines.join("\n") || "Checkpoints are published nowhere.";
}

function addPublish(audit: Command, cli: Cli): void {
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

function addVerify(audit: Command, cli: Cli): void {
  audit
    .command("verify [file]")
    .description("verify an export or an evidence bundle, offline; with no file, the database")
    .option("--key <file>", "a public key that you trust, as PEM; repeatable", collect)
    .option("--checkpoint <path>", "a file or folder of checkpoints that you kept; repeatable", collect)
    .option("--receipt <seq:hash|file>", "a receipt that you kept, or a file of them; repeatable", collect)
    .option("--authority <file>", "the certificate of a timestamp authority that you trust; repeatable", collect)
    .action(async (file: string | undefined, options: TrustOptions) => {
      const result = await (await import("./verify")).verify(cli, file, options);
      cli.report({ json: result, text: verificationText(result), failed: !result.verified });
    });
}

function addBundle(audit: Command, cli: Cli): void {
  audit
    .command("bundle <id>")
    .description("write one decision's trace, proofs and checkpoint as a page to read and verify offline")
    .option("--out <file>", "a file that does not exist yet (default: decision-ID.html)")
    .action(async (id: string, { out }: { out?: string }) => {
      const { bundleFileName, makeBundle } = await import("@/lib/features/audit/bundle/make-bundle");
      const { requireReadableDecision } = await import("@/lib/features/decisions/trace/readable-decision");
      const { page, checkpoint } = await withSigner(cli, async ({ store, clock }, signer) => {
        await requireReadableDecision(store.db, COMMAND_LINE, id);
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

function addRotate(audit: Command, cli: Cli): void {
  audit
    .command("rotate")
    .description("replace the signing key; the old key signs the new, and is overwritten")
    .option("--lost", "the old key is gone: go on with one that it has not signed")
    .action(async (options: { lost?: boolean }) => {
      const key = await withSigner(cli, ({ store, clock }, signer) => rotateKey(store, signer, clock, COMMAND_LINE, options));
      const trust = key.endorsedBy
        ? "The old key signed it, so whoever trusts the old key can verify what follows."
        : 'Nothing vouches for it: give the output of "countersign audit key" to every reviewer.';
      cli.report({ json: key, text: `The key ${key.keyId} signs from now on.\n${trust}` });
    });
}

function addKey(audit: Command, cli: Cli): void {
  audit
    .command("key")
    .description("print the public key that signs checkpoints, to give to a reviewer")
    .action(async () => {
      await withSigner(cli, async ({ store, clock }, signer) => {
        const { keyId, publicKey } = await activeKey(store, signer, clock);
        cli.report({ json: { keyId, publicKey, keys: await listSigningKeys(store.db) }, text: publicKey });
      });
    });
}

function addCheckpoint(audit: Command, cli: Cli): void {
  audit
    .command("checkpoint")
    .description("sign the log as it stands, and print the checkpoint to keep")
    .action(async () => {
      const checkpoint = await withSigner(cli, ({ store, clock }, signer) => checkpointNow(store, signer, clock));
      cli.report({ json: checkpoint, text: JSON.stringify(checkpoint) });
    });
}

export function define(audit: Command, cli: Cli): void {
  const subcommands = [
    addExport,
    addVerify,
    addBundle,
    addCheckpoint,
    addKey,
    addRotate,
    addPublish,
    addTimestamps,
    addCompleteness,
  ];
  for (const add of subcommands) add(audit, cli);
}
