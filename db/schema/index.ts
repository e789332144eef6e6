export * from "./log";
export * from "./views";
