import { resolve } from "node:path";
import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { Cli } from "@/lib/doors/cli/common/context";
import { writeNewFile } from "@/lib/doors/cli/common/files";
import { collect } from "@/lib/doors/cli/common/options";
import type { TrustOptions } from "@/lib/doors/cli/common/read-trust";
import { verificationText } from "@/lib/doors/cli/common/verification-text";
import type { PublishTarget } from "@/lib/features/audit/publish/targets";
import type { Trust, Verification } from "@/lib/features/audit/signing/format";
import { addExport } from "./export";
import { addTimestamps } from "./timestamps";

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

async function verify(cli: Cli, file: string | undefined, trust: Trust): Promise<Verification> {
  if (file !== undefined) return (await import("@/lib/doors/cli/common/verify-file")).verifyFile(file, trust);
  const [{ verifyDatabase }, { withLastSigned }, { openSigner }, { readConfig }, { withDatabase }] = await Promise.all([
    import("@/lib/features/audit/database/verify-database"),
    import("@/lib/features/audit/signing/own-trust"),
    import("@/lib/features/audit/signing/signing-key"),
    import("@/lib/doors/runtime/config"),
    import("@/lib/doors/cli/common/with-database"),
  ]);
  const signer = openSigner(readConfig(cli.env));
  return withDatabase(cli, { readOnly: true }, async (db) => verifyDatabase(db, await withLastSigned(db, signer, trust)));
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
      const { readTrust } = await import("@/lib/doors/cli/common/read-trust");
      const result = await verify(cli, file, await readTrust(options));
      cli.report({ json: result, text: verificationText(result), failed: !result.verified });
    });
}

function addBundle(audit: Command, cli: Cli): void {
  audit
    .command("bundle <id>")
    .description("write one decision's trace, proofs and checkpoint as a page to read and verify offline")
    .option("--out <file>", "a file that does not exist yet (default: decision-ID.html)")
    .action(async (id: string, { out }: { out?: string }) => {
      const [{ bundleFileName, makeBundle }, { checkpointNow }, { requireReadableDecision }, { withSigner }] = await Promise.all([
        import("@/lib/features/audit/bundle/make-bundle"),
        import("@/lib/features/audit/signing/days"),
        import("@/lib/features/decisions/trace/readable-decision"),
        import("./with-signer"),
      ]);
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

function addKey(audit: Command, cli: Cli): void {
  audit
    .command("key")
    .description("print the public key that signs checkpoints, to give to a reviewer")
    .action(async () => {
      const [{ activeKey, listSigningKeys }, { withSigner }] = await Promise.all([
        import("@/lib/features/audit/signing/keys"),
        import("./with-signer"),
      ]);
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
      const [{ checkpointNow }, { withSigner }] = await Promise.all([
        import("@/lib/features/audit/signing/days"),
        import("./with-signer"),
      ]);
      const checkpoint = await withSigner(cli, ({ store, clock }, signer) => checkpointNow(store, signer, clock));
      cli.report({ json: checkpoint, text: JSON.stringify(checkpoint) });
    });
}

function addCompleteness(audit: Command, cli: Cli): void {
  audit
    .command("completeness [account]")
    .description("set the venue's own orders and fills against the log, and list what traded without a decision")
    .option("--from <time>", "a UTC day, or a time with its zone; by default, when the account was opened")
    .action(async (account: string | undefined, options: unknown) =>
      (await import("./completeness")).reportCompleteness(cli, account, options),
    );
}

/** In the order of `--help`. */
const SUBCOMMANDS: ((audit: Command, cli: Cli) => void)[] = [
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

export function register(program: Command, cli: Cli): void {
  const audit = program.command("audit").description("sign, export and verify the record");
  for (const add of SUBCOMMANDS) add(audit, cli);
}
