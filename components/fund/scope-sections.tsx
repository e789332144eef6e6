import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import type { FundScope } from "@/lib/features/fund/params";
import { ExposureBreakdown } from "./breakdown";
import { Curves } from "./curves";
import type { FundAddress } from "./fund-params";

interface ScopeSectionsProps {
  scope: FundScope;
  address: FundAddress;
  grossLimit?: string;
}

/** The curves and the exposure of a group, or of the accounts of one level and currency. */
export async function ScopeSections({ scope, address, grossLimit }: ScopeSectionsProps): Promise<ReactNode> {
  const viewer = await requireViewer();
  const { range, asset, assetPage, accountPage } = address;
  const params = { scope, asset, assetPage, accountPage };
  const [curve, breakdown] = await Promise.all([
    viewer.query("readFundCurve", { scope, range }),
    viewer.query("readBreakdown", params),
  ]);
  return (
    <>
      <Curves scope={scope} address={address} initial={curve} grossLimit={grossLimit} />
      <ExposureBreakdown params={params} address={address} currency={curve.currency} initial={breakdown} />
    </>
  );
}
