import type { FixtureSource } from "@/lib/queries/fixture-source";
import { type SavedFixture, saveFixture } from "@/lib/scenarios/from-decision/save-fixture";

/** A job is also handed a progress callback, which must not be taken for the source of random numbers. */
export const saveFixtureJob = (source: FixtureSource): Promise<SavedFixture> => saveFixture(source);
