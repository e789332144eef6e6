export { default } from "../(report)/loading";
