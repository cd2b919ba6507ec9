// Unpacks a history's lines; src/output/pages/history_content.cpp packs them.

/**
 * @param {PackedLine} packed
 * @param {TimelineRun[]} timeline
 * @returns {{ run: TimelineRun, value: number }[]} with values in the line's own unit
 */
function unpack(packed, timeline) {
  let index = -1;
  return packed.values.split(",").map((entry) => {
    const colon = entry.indexOf(":");
    index = colon < 0 ? index + 1 : Number(entry.slice(0, colon));
    return { run: timeline[index], value: Number(entry.slice(colon + 1)) };
  });
}

/**
 * @param {Series} series
 * @param {TimelineRun[]} timeline
 * @returns {FigurePoint[]}
 */
export function pointsOf({ label, packed, points }, timeline) {
  if (!packed) return points;
  return unpack(packed, timeline).map(({ run, value }) => ({
    x: run.seconds,
    y: value * packed.unitSize,
    note: `${label}: ${Number(value.toPrecision(4))} ${packed.unit}, ${run.note}`,
    link: run.link,
  }));
}

/**
 * @param {PageData} data
 * @returns {string[]} the rows of each line
 */
export function timelineCsv({ figures, timeline }) {
  const lines = figures.flatMap((figure) => figure.series).flatMap(({ packed }) => packed ?? []);
  return lines.map((packed) =>
    unpack(packed, timeline)
      .map(({ run, value }) => {
        const inBaseUnit = Number((value * packed.unitSize).toPrecision(7));
        return `${packed.csv},${run.csv},${inBaseUnit}\n`;
      })
      .join(""),
  );
}
