import clsx from "clsx";
import type { ReactNode } from "react";
import { Cell, type Column, HeadCell, Row, Table } from "@/components/ui/table";

interface FigureTableProps<Item> {
  label: string;
  items: readonly Item[];
  keyOf(item: Item): string;
  /** The first names the row. */
  columns: Pick<Column<NoInfer<Item>>, "head" | "cell" | "numeric">[];
}

/** On a phone, each row becomes a block of labelled figures, so that none is hidden. */
export function FigureTable<Item>({ label, items, keyOf, columns }: FigureTableProps<Item>): ReactNode {
  const [first, ...figures] = columns;
  return (
    <Table label={label} className="max-md:block">
      <thead className="max-md:hidden">
        <Row>
          {columns.map(({ head, numeric }) => (
            <HeadCell key={head} numeric={numeric}>
              {head}
            </HeadCell>
          ))}
        </Row>
      </thead>
      <tbody className="max-md:block">
        {items.map((item) => (
          <Row key={keyOf(item)} className="grid-cols-2 align-baseline max-md:grid max-md:py-1.5 max-md:*:h-auto">
            <Cell className="col-span-2 md:w-1/4 md:py-2">{first?.cell(item)}</Cell>
            {figures.map(({ head, numeric, cell }) => (
              <Cell key={head} className={clsx("md:py-2", numeric && "md:text-right")}>
                <span className="block text-muted text-xs md:hidden">{head}</span>
                {cell(item)}
              </Cell>
            ))}
          </Row>
        ))}
      </tbody>
    </Table>
  );
}
