import { flagRates } from "./rates";

export const FLAG_QUERIES = { flagRates };
