export const EVALUATION_LIVE_QUERIES = {};
