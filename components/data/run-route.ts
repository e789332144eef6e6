import { ERROR_STATUS, errorData, isRefusal, refusal } from "@/lib/core/errors";
import { signedInViewer, type Viewer } from "./viewer";

/** The body of a console route that answers with data or a download: it needs a sign-in, and a refusal is the API's JSON error. */
export async function answerViewer(answer: (viewer: Viewer) => Promise<Response>): Promise<Response> {
  try {
    const response = await answer(await signedInViewer());
    response.headers.set("cache-control", "no-store");
    return response;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return Response.json({ error: errorData(error) }, { status: ERROR_STATUS[error.code] });
  }
}

const MEDIA_TYPES = {
  csv: "text/csv; charset=utf-8",
  html: "text/html; charset=utf-8",
  json: "application/json",
  jsonl: "application/jsonl; charset=utf-8",
  txt: "text/plain; charset=utf-8",
  yaml: "application/yaml; charset=utf-8",
};

/** A response that the browser saves as a file. */
export function attachment(
  name: `${string}.${keyof typeof MEDIA_TYPES}`,
  body: BodyInit,
  headers: Record<string, string> = {},
): Response {
  const extension = name.slice(name.lastIndexOf(".") + 1) as keyof typeof MEDIA_TYPES;
  return new Response(body, {
    headers: {
      "content-type": MEDIA_TYPES[extension],
      "content-disposition": `attachment; filename="${name}"`,
      "x-content-type-options": "nosniff",
      ...headers,
    },
  });
}

/** The request's search parameters, provided that it came from a page of the workspace that the browser has open. */
export function workspaceSearch(viewer: Viewer, request: Request): URLSearchParams {
  const search = new URL(request.url).searchParams;
  viewer.requireWorkspace(search.get("workspace"));
  return search;
}

export function parseJsonInput(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw refusal("invalid_input", `${name}: expected JSON.`);
  }
}
