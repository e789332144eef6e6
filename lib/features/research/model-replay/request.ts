import { z } from "zod";
import { barsSourceSchema } from "../runs/requests";
import { replaySettingsSchema } from "./settings";

export const replayRequestSchema = z.strictObject({ bars: barsSourceSchema, settings: replaySettingsSchema });
