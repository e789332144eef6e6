import { expect, test } from "vitest";
import { canMove, isOpen, nextStatus, ORDER_STATUSES } from "./order";

test.each([
  ["filled", "cancel"],
  ["cancelled", "accept"],
  ["partially_filled", "refuse"],
  ["working", "timeout"],
])("an order that is %s refuses the move %s", (status, move) => {
  expect(() => nextStatus(status, move)).toThrow(`An order that is ${status} has no move "${move}".`);
});

test("only an unknown order can be given up as never placed", () => {
  expect(ORDER_STATUSES.filter((status) => canMove(status, "notFound"))).toEqual(["unknown"]);
});

test.each(ORDER_STATUSES)("a last fill is booked on an order that is %s", (status) => {
  expect(nextStatus(status, "lastFill")).toBe("filled");
});

test.each(["cancelled", "expired", "refused"])("a late partial fill does not reopen an order that is %s", (status) => {
  expect(isOpen(nextStatus(status, "partFill"))).toBe(false);
});
