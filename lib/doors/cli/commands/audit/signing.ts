import { resolve } from "node:path";
import { COMMAND_LINE } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { Cli } from "@/lib/doors/cli/common/context";
import { writeNewFile } from "@/lib/doors/cli/common/files";
import { publishCheckpoints } from "@/lib/features/audit/publish/publish";
import { addTarget, isUrlLike, listTargets, type PublishTarget, removeTarget } from "@/lib/features/audit/publish/targets";
import { checkpointNow } from "@/lib/features/audit/signing/days";
import { activeKey, listSigningKeys } from "@/lib/features/audit/signing/keys";
import { rotateKey } from "@/lib/features/audit/signing/rotate";
import { openSigner, type Signer } from "@/lib/features/audit/signing/signing-key";
import type { Gate } from "@/lib/gate/gate";

function withSigner<Result>(cli: Cli, use: (gate: Gate, signer: Signer) => Promise<Result>): Promise<Result> {
  return cli.withDesk(({ gate }) => use(gate, openSigner(cli.config())));
}

function describeTargets(targets: readonly PublishTarget[]): string {
  const lines = targets.map(
    ({ id, shown, waiting, failures, result }) =>
      `${id}  ${shown}  ${waiting === 0 ? "up to date" : `${waiting} waiting`}${failures > 0 ? ` (${result})` : ""}`,
  );
  return lines.join("\n") || "Checkpoints are published nowhere.";
}

export async function publish(
  cli: Cli,
  address: string | undefined,
  { list, remove }: { list?: boolean; remove?: string },
): Promise<void> {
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
    cli.report({
      json: { targets },
      text: describeTargets(targets),
      failed: sends && targets.some(({ failures }) => failures > 0),
    });
  });
}

export async function bundle(cli: Cli, id: string, { out }: { out?: string }): Promise<void> {
  // Loaded on demand, since nothing else here reads certificates or traces.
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
}

export async function rotate(cli: Cli, options: { lost?: boolean }): Promise<void> {
  const key = await withSigner(cli, ({ store, clock }, signer) => rotateKey(store, signer, clock, COMMAND_LINE, options));
  const trust = key.endorsedBy
    ? "The old key signed it, so whoever trusts the old key can verify what follows."
    : 'Nothing vouches for it: give the output of "countersign audit key" to every reviewer.';
  cli.report({ json: key, text: `The key ${key.keyId} signs from now on.\n${trust}` });
}

export async function showKey(cli: Cli): Promise<void> {
  await withSigner(cli, async ({ store, clock }, signer) => {
    const { keyId, publicKey } = await activeKey(store, signer, clock);
    cli.report({ json: { keyId, publicKey, keys: await listSigningKeys(store.db) }, text: publicKey });
  });
}

export async function signNow(cli: Cli): Promise<void> {
  const checkpoint = await withSigner(cli, ({ store, clock }, signer) => checkpointNow(store, signer, clock));
  cli.report({ json: checkpoint, text: JSON.stringify(checkpoint) });
}
