import { filledFields } from "@/components/runs/run-form";
import { decodeText } from "@/lib/core/decode-text";
import { WORKSPACE_HEADER } from "@/lib/features/history/import/upload-request";
import { MAX_REQUEST_BYTES, REQUEST_TOO_LARGE } from "./limits";

export type FormKind = "evolution" | "validation" | "replay";

const NO_ANSWER = "The server did not answer, so the run may or may not have begun. Reload the page to see.";

function numbers(form: FormData, ...names: string[]): Record<string, number> {
  return Object.fromEntries(Object.entries(filledFields(form, ...names)).map(([name, value]) => [name, Number(value)]));
}

async function fileOf(form: FormData): Promise<object | null> {
  const file = form.get("file");
  if (!(file instanceof File)) return null;
  if (file.size > MAX_REQUEST_BYTES) throw new Error(REQUEST_TOO_LARGE);
  return { kind: "file", name: file.name, text: decodeText(new Uint8Array(await file.arrayBuffer())) };
}

async function barsOf(form: FormData): Promise<object> {
  const file = await fileOf(form);
  if (file) return { ...file, ...filledFields(form, "symbol", "timezone") };
  return { kind: "binance", ...filledFields(form, "symbol", "timeframe"), ...numbers(form, "days") };
}

const modelOf = (form: FormData): object | undefined =>
  form.has("provider") ? filledFields(form, "provider", "model", "baseUrl") : undefined;

const REQUESTS: Record<FormKind, (form: FormData) => Promise<object>> = {
  evolution: async (form) => ({
    bars: await barsOf(form),
    settings: { ...numbers(form, "generations", "populationSize", "seed"), costs: numbers(form, "feeBps", "slippageBps") },
    model: modelOf(form),
  }),
  async validation(form) {
    const file = await fileOf(form);
    return {
      source: file
        ? { ...file, ...filledFields(form, "column", "values") }
        : { kind: "account", ...filledFields(form, "account") },
      ...numbers(form, "trials", "benchmarkSharpe"),
    };
  },
  replay: async (form) => ({
    bars: await barsOf(form),
    settings: {
      model: modelOf(form),
      mask: form.get("mask") === "on",
      ...filledFields(form, "memory"),
      ...numbers(form, "maxCalls", "maxTokens"),
    },
  }),
};

/** Gives the new run's id. */
export async function startRun(workspace: string, kind: FormKind, form: FormData): Promise<string> {
  const body = new Blob([JSON.stringify({ kind, request: await REQUESTS[kind](form) })], { type: "application/json" });
  if (body.size > MAX_REQUEST_BYTES) throw new Error(REQUEST_TOO_LARGE);
  const headers = { [WORKSPACE_HEADER]: workspace };
  const response = await fetch("/research/start", { method: "POST", headers, body }).catch(() => {
    throw new Error(NO_ANSWER);
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok || !answer) throw new Error(answer?.error?.message ?? "The run did not start. The server's log says why.");
  return answer.id;
}
