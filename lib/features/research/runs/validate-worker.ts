import { createHash } from "node:crypto";
import type { z } from "zod";
import { parseInput, refusal } from "@/lib/core/errors";
import type { EvidenceLevel } from "@/lib/core/names";
import { listAccounts } from "@/lib/features/accounts";
import { readAccountSeries } from "../validate/from-trades";
import { readSeriesFile } from "../validate/read-series";
import { validationRequestSchema } from "../validate/request";
import { findingOf, type Validation, validateReturns } from "../validate/validate";
import type { RunEnvironment, RunWorker } from "./worker";

export interface ValidationResult extends Validation {
  /** The evidence level of the account. A file does not say how its returns came about. */
  evidence: EvidenceLevel | null;
  trials: number;
}

/** The source is not stored, so what was found in it is kept until the run ends. */
interface ValidationSettings {
  source: object;
  options: object;
  found: ValidationResult;
}

async function load(source: z.output<typeof validationRequestSchema>["source"], { desk, actor }: RunEnvironment) {
  if (source.kind === "file") {
    const { kind, name, text, encoding, ...options } = source;
    const bytes = Buffer.from(text, encoding);
    const sha256 = createHash("sha256").update(bytes).digest("hex");
    return { series: readSeriesFile(bytes, name, options), evidence: null, described: { kind, name, sha256, ...options } };
  }
  const account = (await listAccounts(desk.db, actor)).find(({ id }) => id === source.account);
  if (!account) throw refusal("not_found", `There is no account "${source.account}".`);
  return { series: await readAccountSeries(desk.db, actor, source), evidence: account.evidence, described: source };
}

export const validationWorker: RunWorker<ValidationSettings, ValidationResult> = {
  async prepare(request, environment) {
    const { source, ...options } = parseInput(validationRequestSchema, request);
    const { series, evidence, described } = await load(source, environment);
    const validation = validateReturns(series, options);
    const found = { ...validation, evidence, trials: validation.tests.deflation.trials };
    const account = source.kind === "account" ? source.account : undefined;
    return { label: series.name, account, settings: { source: described, options, found } };
  },
  perform: async ({ settings: { found } }) => ({ result: found, summary: findingOf(found) }),
};
