import clsx from "clsx";
import type { ComponentProps, Key, ReactNode } from "react";

/** A wide table scrolls inside its own frame, never the page. */
export function Table({ label, className, ...props }: ComponentProps<"table"> & { label: string }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a frame that scrolls must be reachable by keyboard
    <div tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
      <table aria-label={label} className={clsx("w-full border-collapse text-left", className)} {...props} />
    </div>
  );
}

export function Row({ className, ...props }: ComponentProps<"tr">): ReactNode {
  return <tr className={clsx("border-b in-[tbody]:last:border-b-0", className)} {...props} />;
}

export function HeadCell({ numeric, className, ...props }: ComponentProps<"th"> & { numeric?: boolean }): ReactNode {
  return (
    <th
      scope="col"
      className={clsx("h-8 whitespace-nowrap px-3 font-medium text-muted text-xs", numeric && "text-right", className)}
      {...props}
    />
  );
}

export function Cell({ numeric, className, ...props }: ComponentProps<"td"> & { numeric?: boolean }): ReactNode {
  return <td className={clsx("h-8 px-3 py-1", numeric && "text-right tabular-nums", className)} {...props} />;
}

const HIDDEN_BELOW = { sm: "max-sm:hidden", md: "max-md:hidden", lg: "max-lg:hidden", xl: "max-xl:hidden" } as const;

export interface Column<Item> {
  head: string;
  cell(item: Item): ReactNode;
  tooltip?(item: Item): string | undefined;
  numeric?: boolean;
  /** For a column of buttons, whose heading only a screen reader needs. */
  headHidden?: boolean;
  hiddenBelow?: keyof typeof HIDDEN_BELOW;
  /** For the column's cells, but not its heading. */
  className?: string;
}

interface DataTableProps<Item> {
  label: string;
  items: readonly Item[];
  columns: Column<NoInfer<Item>>[];
  /** Needed where rows come and go while one of them holds the focus or a dialog. */
  keyOf?(item: Item): Key;
  /** Takes the table's place when there are no items. */
  empty?: ReactNode;
  className?: string;
  headClassName?: string;
  rowClassName?(item: Item): string | undefined;
}

/** A table with one row for each item, and one cell for each column. */
export function DataTable<Item>(props: DataTableProps<Item>): ReactNode {
  const { label, items, columns, keyOf, empty, className, headClassName, rowClassName } = props;
  if (items.length === 0 && empty) return empty;
  return (
    <Table label={label} className={className}>
      <thead className={headClassName}>
        <Row>
          {columns.map(({ head, numeric, headHidden, hiddenBelow }) => (
            <HeadCell key={head} numeric={numeric} className={hiddenBelow && HIDDEN_BELOW[hiddenBelow]}>
              {headHidden ? <span className="sr-only">{head}</span> : head}
            </HeadCell>
          ))}
        </Row>
      </thead>
      <tbody>
        {items.map((item, index) => (
          <Row key={keyOf?.(item) ?? index} className={rowClassName?.(item)}>
            {columns.map(({ head, cell, tooltip, numeric, hiddenBelow, className }) => (
              <Cell
                key={head}
                numeric={numeric}
                title={tooltip?.(item)}
                className={clsx(className, hiddenBelow && HIDDEN_BELOW[hiddenBelow])}
              >
                {cell(item)}
              </Cell>
            ))}
          </Row>
        ))}
      </tbody>
    </Table>
  );
}
