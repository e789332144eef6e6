import { flagRates } from "@/lib/features/decisions/counts/flag-rates";

export const FLAG_QUERIES = { flagRates };
