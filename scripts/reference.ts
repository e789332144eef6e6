import { mkdirSync, writeFileSync } from "node:fs";
import { CLIENT_API_FILE, clientApi } from "./reference/client-api";
import { REFERENCE_FOLDER, REFERENCE_PAGES } from "./reference/pages";

mkdirSync(REFERENCE_FOLDER, { recursive: true });
for (const [name, render] of Object.entries(REFERENCE_PAGES)) writeFileSync(new URL(name, REFERENCE_FOLDER), await render());
writeFileSync(CLIENT_API_FILE, clientApi());
