import { zipSync } from "fflate";

/** A workbook of one sheet. `rows` is the XML inside `sheetData`; style 1 is a date. */
export function workbook(rows: string, strings: readonly string[] = [], encoding: "utf8" | "utf16le" = "utf8"): Uint8Array {
  const part = (xml: string): Uint8Array => Buffer.from(`\uFEFF${xml}`, encoding);
  return zipSync({
    "xl/workbook.xml": part('<workbook><sheets><sheet name="Fills" r:id="r1"/></sheets></workbook>'),
    "xl/_rels/workbook.xml.rels": part('<Relationships><Relationship Id="r1" Target="worksheets/a.xml"/></Relationships>'),
    "xl/styles.xml": part('<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>'),
    "xl/sharedStrings.xml": part(`<sst>${strings.map((text) => `<si><t>${text}</t></si>`).join("")}</sst>`),
    "xl/worksheets/a.xml": part(`<worksheet><sheetData>${rows}</sheetData></worksheet>`),
  });
}
