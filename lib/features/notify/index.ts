export { callUrl, maskUrl, type PostResult, postJson } from "./send";
