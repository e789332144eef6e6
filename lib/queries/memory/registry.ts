import { readAccountLayers } from "@/lib/features/memory/layers/account-layers";
import { listMemory } from "@/lib/features/memory/browse/list-memory";
import { readMemoryItem } from "@/lib/features/memory/browse/read-item";

export const MEMORY_QUERIES = { listMemory, readAccountLayers, readMemoryItem };
