import type { Metadata } from "next";
import Form from "next/form";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { badMemoryAddress } from "@/components/memory/bad-address";
import { LayerSections } from "@/components/memory/layers/layer-sections";
import { EvidenceBadge } from "@/components/ui/badge";
import { Button, LinkButton } from "@/components/ui/button";
import { Options, Select } from "@/components/ui/field";
import { PageBody, PageHeader, type RouteProps } from "@/components/ui/page";
import { EmptyState } from "@/components/ui/states";
import { parseInput, refusal } from "@/lib/core/errors";
import { layersAddressSchema } from "@/lib/features/memory/layers/read-layers";

export const metadata: Metadata = { title: "Layers" };

export default async function LayersPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const viewer = await requireViewer();
  const given = await searchParams;
  try {
    const { account } = parseInput(layersAddressSchema, given);
    const accounts = await viewer.query("listAccounts", undefined);
    const chosen = accounts.find(({ id }) => account === undefined || id === account);
    if (account !== undefined && !chosen) throw refusal("invalid_input", `account: you have no account "${account}".`);
    const layers = chosen && (await viewer.query("readAccountLayers", { account: chosen.id }));
    return (
      <>
        <PageHeader title="Layers" parent={{ href: "/memory", label: "Memory" }}>
          {chosen && (
            <Form action="/memory/layers" className="flex items-center gap-2">
              <EvidenceBadge level={chosen.evidence} />
              <Select key={chosen.id} name="account" aria-label="Account" defaultValue={chosen.id}>
                <Options values={accounts.map(({ id }) => id)} />
              </Select>
              <Button type="submit">Show</Button>
            </Form>
          )}
        </PageHeader>
        <PageBody>
          {chosen && layers && layers.episodic.count > 0 ? (
            <LayerSections account={chosen.id} layers={layers} />
          ) : (
            <EmptyState title="No closed trades yet" action={<LinkButton href="/history/import">Import a history</LinkButton>}>
              The five layers are built from an account's closed trades: imported, reported by an agent, or made through the gate.
            </EmptyState>
          )}
        </PageBody>
      </>
    );
  } catch (error) {
    return badMemoryAddress(error, "/memory/layers");
  }
}
