export interface Paged<Item> {
  items: Item[];
  page: number;
  pages: number;
  total: number;
}

export function pageOf<Item>(all: readonly Item[], wanted: number, size: number): Paged<Item> {
  const pages = Math.max(1, Math.ceil(all.length / size));
  const page = Math.min(Math.max(wanted, 1), pages);
  return { items: all.slice((page - 1) * size, page * size), page, pages, total: all.length };
}
