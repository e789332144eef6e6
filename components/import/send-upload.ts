import type { UploadAnswer } from "@/lib/features/history/import/import-job";
import {
  MAX_UPLOAD_BYTES,
  UPLOAD_TOO_LARGE,
  type UploadRequest,
  WORKSPACE_HEADER,
} from "@/lib/features/history/import/upload-request";

export interface Upload extends Omit<UploadRequest, "fileName"> {
  file: File;
}

const NO_ANSWER = "The file changed, or the server did not answer. Choose it again: importing a file twice adds nothing.";

export async function sendUpload(workspace: string, { file, ...rest }: Upload): Promise<UploadAnswer> {
  if (file.size > MAX_UPLOAD_BYTES) throw new Error(UPLOAD_TOO_LARGE);
  const search = new URLSearchParams({ request: JSON.stringify({ ...rest, fileName: file.name }) });
  const headers = { [WORKSPACE_HEADER]: workspace, "content-type": "application/octet-stream" };
  const response = await fetch(`/history/import/upload?${search}`, { method: "POST", headers, body: file }).catch(() => {
    throw new Error(NO_ANSWER);
  });
  const body = await response.json().catch(() => null);
  if (!response.ok || !body) throw new Error(body?.error?.message ?? "The upload failed. The server's log says why.");
  return body;
}
