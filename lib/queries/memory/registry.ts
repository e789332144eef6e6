import { readAccountLayers } from "./account-layers";
import { listMemory } from "./list-memory";
import { readMemoryItem } from "./read-item";

export const MEMORY_QUERIES = { listMemory, readAccountLayers, readMemoryItem };
