import type { ReactNode } from "react";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";

export interface Column<Item> {
  head: string;
  cell(item: Item, index: number): ReactNode;
  /** Words, set at the left. Any other column holds numbers. */
  words?: boolean;
}

export function FigureTable<Item>({
  label,
  items,
  columns,
}: {
  label: string;
  items: Item[];
  columns: Column<Item>[];
}): ReactNode {
  return (
    <Table label={label} className="whitespace-nowrap">
      <thead>
        <Row>
          {columns.map(({ head, words }) => (
            <HeadCell key={head} numeric={!words}>
              {head}
            </HeadCell>
          ))}
        </Row>
      </thead>
      <tbody>
        {items.map((item, index) => (
          <Row key={index}>
            {columns.map(({ head, cell, words }) => (
              <Cell key={head} numeric={!words}>
                {cell(item, index)}
              </Cell>
            ))}
          </Row>
        ))}
      </tbody>
    </Table>
  );
}
