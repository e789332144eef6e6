import { ERROR_STATUS, errorData, isRefusal } from "@/lib/core/errors";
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
