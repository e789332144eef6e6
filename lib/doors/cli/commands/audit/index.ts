// The actions are loaded on demand: verifying a file needs no database, and signing needs no reader of certificates.
import type { Command } from "commander";
import type { Cli } from "@/lib/doors/cli/common/context";
import { collect } from "@/lib/doors/cli/common/options";

function defineTimestamps(timestamps: Command, cli: Cli): void {
  timestamps
    .command("status", { isDefault: true })
    .description("show the authority and the backlog")
    .action(async () => (await import("./timestamps")).showStatus(cli));
  timestamps
    .command("on")
    .description("send each day's root to DigiCert, or to the authority that you name")
    .option("--url <url>", "the authority's address")
    .option("--certificate <file>", "its root certificate, as PEM or DER")
    .action(async (options) => (await import("./timestamps")).turnOn(cli, options));
  timestamps
    .command("off")
    .description("stop asking; tokens already obtained are kept")
    .action(async () => (await import("./timestamps")).turnOff(cli));
  timestamps
    .command("run")
    .description("stamp the backlog now; exits with 1 if some of it remains")
    .action(async () => (await import("./timestamps")).stampAll(cli));
}

export function define(audit: Command, cli: Cli): void {
  audit
    .command("export")
    .description("sign the log and write it as JSON Lines: whole, or a part with proofs")
    .option("--out <file>", "write a new file and verify it, in place of standard output")
    .option("--account <id>", "only this account's events; repeatable", collect)
    .option("--strategy <name>", "only this strategy's decisions, with what they saw")
    .option("--from <time>", "from this UTC date or time on")
    .option("--to <time>", "up to this UTC date or time, which is not included")
    .action(async (options) => (await import("./export")).exportLog(cli, options));
  audit
    .command("verify [file]")
    .description("verify an export or an evidence bundle, offline; with no file, the database")
    .option("--key <file>", "a public key that you trust, as PEM; repeatable", collect)
    .option("--checkpoint <path>", "a file or folder of checkpoints that you kept; repeatable", collect)
    .option("--receipt <seq:hash|file>", "a receipt that you kept, or a file of them; repeatable", collect)
    .option("--authority <file>", "the certificate of a timestamp authority that you trust; repeatable", collect)
    .action(async (file, options) => (await import("./verify")).verify(cli, file, options));
  audit
    .command("bundle <id>")
    .description("write one decision's trace, proofs and checkpoint as a page to read and verify offline")
    .option("--out <file>", "a file that does not exist yet (default: decision-ID.html)")
    .action(async (id, options) => (await import("./signing")).bundle(cli, id, options));
  audit
    .command("checkpoint")
    .description("sign the log as it stands, and print the checkpoint to keep")
    .action(async () => (await import("./signing")).signNow(cli));
  audit
    .command("key")
    .description("print the public key that signs checkpoints, to give to a reviewer")
    .action(async () => (await import("./signing")).showKey(cli));
  audit
    .command("rotate")
    .description("replace the signing key; the old key signs the new, and is overwritten")
    .option("--lost", "the old key is gone: go on with one that it has not signed")
    .action(async (options) => (await import("./signing")).rotate(cli, options));
  audit
    .command("publish [folder-or-url]")
    .description("sign a checkpoint and publish it; a folder or URL given here gets every checkpoint from now on")
    .option("--list", "only show where checkpoints go")
    .option("--remove <id>", "stop publishing to a place")
    .action(async (address, options) => (await import("./signing")).publish(cli, address, options));
  defineTimestamps(audit.command("timestamps").description("have daily roots timestamped by an RFC 3161 authority"), cli);
  audit
    .command("completeness [account]")
    .description("set the venue's own orders and fills against the log, and list what traded without a decision")
    .option("--from <time>", "a UTC day, or a time with its zone; by default, when the account was opened")
    .action(async (account, options) => (await import("./completeness")).completeness(cli, account, options));
}
