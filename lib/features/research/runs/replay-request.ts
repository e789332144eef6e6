import { z } from "zod";
import { replaySettingsSchema } from "../model-replay/settings";
import { barsSourceSchema } from "./requests";

export const replayRequestSchema = z.strictObject({ bars: barsSourceSchema, settings: replaySettingsSchema });
