export { listAgentCalls } from "./agent-calls";
