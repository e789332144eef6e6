export * from "./access";
export * from "./auth";
export * from "./fixtures";
export * from "./keys";
export * from "./log";
export * from "./paper";
export * from "./saved-views";
export * from "./views";
