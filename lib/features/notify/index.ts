export { maskUrl, type PostResult, postJson } from "./send";
