import { ERROR_STATUS, isRefusal, refusal } from "@/lib/core/errors";
import { currentViewer, type Viewer } from "./viewer";

/** The body of a console route that answers with data or a download: it needs a sign-in, and a refusal is the API's JSON error. */
export async function answerViewer(answer: (viewer: Viewer) => Promise<Response>): Promise<Response> {
  try {
    const viewer = await currentViewer();
    if (!viewer) throw refusal("unauthorized", "You are signed out. Reload the page to sign in again.");
    const response = await answer(viewer);
    response.headers.set("cache-control", "no-store");
    return response;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return Response.json({ error: { code: error.code, message: error.message } }, { status: ERROR_STATUS[error.code] });
  }
}
