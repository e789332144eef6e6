export * from "./keys";
export * from "./log";
export * from "./views";
