import type { Command } from "commander";
import type { Cli } from "@/lib/doors/cli/common/context";
import { collect } from "@/lib/doors/cli/common/options";
import type { TrustOptions } from "@/lib/doors/cli/common/read-trust";
import { verificationText } from "@/lib/doors/cli/common/verification-text";
import type { Trust, Verification } from "@/lib/features/audit/signing/format";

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

export function addVerify(audit: Command, cli: Cli): void {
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
