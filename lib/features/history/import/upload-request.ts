import { z } from "zod";
import { accountIdSchema, labelSchema } from "@/lib/core/names";

export const MAX_UPLOAD_MB = 32;
export const MAX_UPLOAD_BYTES = MAX_UPLOAD_MB * 1024 * 1024;
export const UPLOAD_TOO_LARGE = `The file is larger than the console's limit of ${MAX_UPLOAD_MB} MB. \`countersign import\` takes larger ones.`;

/** Names the workspace that the page was showing. No form on another site can set a header, so it also keeps those out. */
export const WORKSPACE_HEADER = "x-countersign-workspace";

export const uploadRequestSchema = z.strictObject({
  fileName: z.string().min(1).max(255),
  account: accountIdSchema.optional(),
  dryRun: z.boolean(),
  options: z.strictObject({
    timezone: labelSchema.optional(),
    dateOrder: z.enum(["dmy", "mdy"]).optional(),
    decimalMark: z.enum([".", ","]).optional(),
    currency: z
      .string()
      .regex(/^[A-Z0-9]{2,12}$/, "expected a code such as USD")
      .optional(),
    columns: z.record(labelSchema, z.string().max(200)).optional(),
  }),
});

export type UploadRequest = z.output<typeof uploadRequestSchema>;
