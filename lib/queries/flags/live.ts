export const FLAG_LIVE_QUERIES = {};
