/** Reads one of the console's JSON routes. A refusal is thrown with the server's message. */
export async function getJson<Result>(path: string, search: Record<string, string>, signal?: AbortSignal): Promise<Result> {
  const response = await fetch(`${path}?${new URLSearchParams(search)}`, { signal });
  const body = await response.json();
  if (!response.ok) throw new Error(body.error.message);
  return body;
}
