export { readJsonRecords } from "./json-records";
export { lineCounter, walkMarkup } from "./markup";
export { type NumberReader, numberReader } from "./numbers";
export { needsOption, type Question, questionOf, type ReadOptions } from "./question";
export { checkedOptions } from "./read-options";
export { isZip, readTables } from "./read-tables";
export { cellsIn, type FileRow, type FileTable, faultAt, firstRows, quotedCell, toHalfWidth } from "./table";
export { spelledTime } from "./time-spellings";
export { type TimeReader, timeReader } from "./times";
