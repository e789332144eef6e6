import { type Judgement, POLICY_VERSION, type PolicyInput } from "../rules/types";
import { judge } from "./judge";

/**
 * Every policy that has made a verdict, by its version. A change that can alter a verdict raises `POLICY_VERSION` and keeps
 * the old rules here, or earlier logs would no longer verify.
 */
export const POLICIES: ReadonlyMap<number, (input: PolicyInput) => Judgement> = new Map([[POLICY_VERSION, judge]]);
