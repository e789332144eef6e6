export { listMemory } from "./browse/list-memory";
export { readMemoryItem } from "./browse/read-item";
export { readAccountLayers } from "./layers/read-layers";
export { readReflections } from "./reflection/read-reflections";
