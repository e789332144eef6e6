"use client";

// Repeated here so that a failure is shown inside the shell.
export { default } from "../error";
