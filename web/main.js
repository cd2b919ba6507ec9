// Builds the page from the data in it.
import { startFigures } from "./charts.js";
import { byId, element } from "./elements.js";
import { startFilter } from "./filter.js";
import { startTable } from "./tables.js";
import { timelineCsv } from "./timeline.js";

/**
 * @param {Download} download
 * @param {PageData} data
 * @returns {HTMLElement}
 */
function downloadButton({ file, text, hasTimeline }, data) {
  const onclick = () => {
    const parts = hasTimeline ? [text, ...timelineCsv(data)] : [text];
    const href = URL.createObjectURL(new Blob(parts, { type: "text/csv" }));
    element("a", { href, download: file }).click();
  };
  return element("button", { type: "button", onclick }, `Download ${file}`);
}

/** @param {PageData} data */
function showPage(data) {
  for (const download of data.downloads) byId("downloads").append(downloadButton(download, data));
  for (const { title, facts } of data.details) {
    const terms = facts.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);
    byId("details").append(element("h3", {}, title), element("dl", {}, ...terms));
  }
  const views = [
    ...data.findings.map((table) => startTable(byId("findings"), table)),
    startFigures(byId("figures"), data),
    ...data.tables.map((table) => startTable(byId("tables"), table)),
  ];
  const rows = [...data.findings, ...data.tables].flatMap((table) => table.rows);
  const names = new Set(rows.flatMap(({ name }) => name ?? []));
  startFilter([...names], (passes) => views.forEach((show) => show(passes)));
}

showPage(JSON.parse(byId("data").textContent ?? ""));
