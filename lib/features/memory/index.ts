export { loadTraceMemory, type TraceMemory } from "./browse/trace-memory";
export { GATE_MEMORY } from "./gate-memory";
export { deliverClaims } from "./items/deliver-claims";
export { recall } from "./items/recall";
export { remember } from "./items/remember";
export { retireMemory } from "./items/retire-memory";
export { anyWordOf } from "./items/retrieve";
export { recallOutcomes } from "./outcomes/recall-outcomes";
