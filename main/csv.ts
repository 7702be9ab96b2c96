import { csvFormatRows } from 'd3-dsv';

/** Spreadsheets run a cell that starts like a formula, unless an apostrophe comes first. */
export function toCsv(rows: (string | number)[][]): string {
  const asText = (cell: string | number): string =>
    typeof cell === 'string' && /^[=+\-@\t\r]/.test(cell) ? `'${cell}` : String(cell);
  return csvFormatRows(rows.map((row) => row.map(asText))) + '\n';
}
