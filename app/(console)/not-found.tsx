// Repeated here so that it is shown inside the shell.
export { default } from "../not-found";
