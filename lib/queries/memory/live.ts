export const MEMORY_LIVE_QUERIES = {};
