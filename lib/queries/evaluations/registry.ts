export const EVALUATION_QUERIES = {};
