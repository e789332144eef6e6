import { decodeText } from "@/lib/core/decode-text";

/** Well inside what a server action may carry. */
export const MAX_UPLOAD_KIB = 256;

const textOf = (form: FormData, name: string): string | undefined => form.get(name)?.toString().trim() || undefined;

async function readSource(form: FormData): Promise<object> {
  const kind = textOf(form, "source");
  const file = form.get("file");
  if (!(file instanceof File)) {
    return { kind, seed: Number(form.get("seed")), cases: Number(form.get("cases")), ...given(form, ["id"]) };
  }
  if (file.size > MAX_UPLOAD_KIB * 1024) {
    throw new Error(
      `${file.name}: the console takes at most ${MAX_UPLOAD_KIB} KiB. Run a larger file with \`countersign eval\`.`,
    );
  }
  return { kind, name: file.name, text: decodeText(new Uint8Array(await file.arrayBuffer())) };
}

function given(form: FormData, names: readonly string[]): object {
  return Object.fromEntries(names.map((name) => [name, textOf(form, name)]).filter(([, value]) => value !== undefined));
}

/** The form holds only the fields of the chosen source and agent. The server checks their values. */
export async function readOptions(form: FormData): Promise<object> {
  const agent = { kind: textOf(form, "agent") ?? "scripted", ...given(form, ["provider", "model", "baseUrl", "url"]) };
  return { source: await readSource(form), agent };
}
