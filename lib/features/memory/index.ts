export { loadTraceMemory, type TraceMemory } from "./browse/trace-memory";
export { GATE_MEMORY } from "./gate-memory";
export { deliverClaims } from "./items/deliver-claims";
export { recall } from "./items/recall";
export { remember, retireMemory } from "./items/remember";
export { anyWordOf } from "./items/retrieve";
export { recallOutcomes } from "./outcomes/recall-outcomes";
