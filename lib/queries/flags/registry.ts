export const FLAG_QUERIES = {};
