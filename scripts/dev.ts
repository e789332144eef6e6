import { parseArgs } from "node:util";
import { serve } from "@/lib/server/serve";

const { values } = parseArgs({ options: { port: { type: "string" }, host: { type: "string" } } });

await serve({ port: values.port === undefined ? undefined : Number(values.port), host: values.host, dev: true });
