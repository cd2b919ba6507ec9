// Tables that sort by any column.
import { batchedList, element } from "./elements.js";

const ROWS_IN_A_BATCH = 200;
const naturalOrder = new Intl.Collator("en", { numeric: true });

/**
 * Cells without a value come last, in both directions.
 * @param {Row[]} rows
 * @param {number} column
 * @param {number} direction 1 or -1
 * @returns {Row[]}
 */
function sortedRows(rows, column, direction) {
  const hasKeys = rows.some((row) => typeof row.keys?.[column] === "number");
  /** @param {Row} row */
  const isEmpty = (row) => (hasKeys ? typeof row.keys?.[column] !== "number" : !row.cells[column]);
  /** @type {(one: Row, other: Row) => number} */
  const compare = (one, other) =>
    hasKeys
      ? (one.keys?.[column] ?? 0) - (other.keys?.[column] ?? 0)
      : naturalOrder.compare(one.cells[column], other.cells[column]);
  return [...rows].sort(
    (one, other) => Number(isEmpty(one)) - Number(isEmpty(other)) || direction * compare(one, other),
  );
}

/**
 * @param {Table} table
 * @param {number[]} columns the numbers of those that are shown
 * @param {Row} row
 * @returns {HTMLElement}
 */
function rowElement(table, columns, row) {
  const cells = columns.map((column) => {
    const text = row.cells[column];
    const isLinked = row.link && column === row.cells.length - 1;
    const className = table.columns[column].isNumber ? "number" : "";
    return element("td", { className }, isLinked ? element("a", { href: row.link }, text) : text);
  });
  if (row.note) cells[0].append(element("div", { className: "note" }, row.note));
  if (row.command) {
    const command = [element("summary", {}, "command"), element("pre", {}, row.command)];
    cells[0].append(element("details", { className: "note" }, ...command));
  }
  return element("tr", { className: row.tone ?? "" }, ...cells);
}

/**
 * @param {HTMLElement} parent
 * @param {Table} table
 * @returns {(passes: Passes) => void} shows the rows that pass
 */
export function startTable(parent, table) {
  const columns = [...table.columns.keys()].filter((at) => table.rows.some((row) => row.cells[at]));
  const body = element("tbody");
  const list = batchedList(body, ROWS_IN_A_BATCH, (/** @type {Row} */ row) =>
    rowElement(table, columns, row),
  );
  let ordered = table.rows;
  /** @type {Passes} */
  let passes = () => true;
  const refresh = () => list.show(ordered.filter(({ name }) => name === undefined || passes(name)));

  const headings = columns.map((column) => {
    const { heading, isNumber } = table.columns[column];
    const button = element("button", { type: "button" }, heading || "name");
    const cell = element("th", { scope: "col", className: isNumber ? "number" : "" }, button);
    button.addEventListener("click", () => {
      const isDescending = cell.ariaSort === "ascending";
      for (const other of headings) other.ariaSort = null;
      cell.ariaSort = isDescending ? "descending" : "ascending";
      ordered = sortedRows(table.rows, column, isDescending ? -1 : 1);
      refresh();
    });
    return cell;
  });
  const grid = element("table", {}, element("thead", {}, element("tr", {}, ...headings)), body);
  const scroller = element("div", { className: "scroller" }, grid);
  parent.append(element("section", {}, element("h2", {}, table.title), scroller, list.more));
  return (newPasses) => {
    passes = newPasses;
    refresh();
  };
}
