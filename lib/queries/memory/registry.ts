export const MEMORY_QUERIES = {};
