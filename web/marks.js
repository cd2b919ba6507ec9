// Draws what a scatter chart lacks: bars, columns, bands, spreads and captions.

/**
 * @param {ScatterChart} chart
 * @param {[number, number][]} corners in the axes' units
 */
function tracePath({ ctx, scales }, corners) {
  ctx.beginPath();
  for (const [x, y] of corners) {
    ctx.lineTo(scales.x.getPixelForValue(x), scales.y.getPixelForValue(y));
  }
}

/**
 * @param {Series} series
 * @returns {[number, number][][]} the corners of each filled area
 */
function areasOf({ shape, points, thickness }) {
  const half = thickness / 2;
  if (shape === "band") {
    const tops = points.map(({ x, y }) => /** @type {[number, number]} */ ([x, y]));
    const bottoms = points.map(({ x, low = 0 }) => /** @type {[number, number]} */ ([x, low]));
    return [tops.concat(bottoms.reverse())];
  }
  if (shape !== "bar" && shape !== "column") return [];
  return points.map(({ x, y, low = 0 }) => {
    const [left, right] = shape === "bar" ? [low, x] : [x - half, x + half];
    const [bottom, top] = shape === "bar" ? [y - half, y + half] : [low, y];
    return [[left, bottom], [right, bottom], [right, top], [left, top]];
  });
}

/**
 * @param {ScatterChart} chart
 * @param {Series} series
 * @param {boolean} hasRows
 * @param {string} textColour
 */
export function drawMarks(chart, series, hasRows, textColour) {
  const { ctx, scales } = chart;
  ctx.save();
  ctx.fillStyle = ctx.strokeStyle = series.colour;
  ctx.lineWidth = 1.5;
  for (const corners of areasOf(series)) {
    tracePath(chart, corners);
    ctx.fill();
  }
  ctx.fillStyle = textColour;
  ctx.font = "11px system-ui, sans-serif";
  ctx.textBaseline = "middle";
  for (const { x, y, low, high, caption } of series.points) {
    if (low !== undefined && high !== undefined) {
      tracePath(chart, hasRows ? [[low, y], [high, y]] : [[x, low], [x, high]]);
      ctx.stroke();
    }
    if (!caption) continue;
    const right = series.shape === "bar" ? Math.max(x, low ?? x) : x;
    ctx.fillText(caption, scales.x.getPixelForValue(right) + 6, scales.y.getPixelForValue(y));
  }
  ctx.restore();
}
