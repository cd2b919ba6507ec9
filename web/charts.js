// Draws figures with Chart.js, once they come into view.
import { batchedList, element } from "./elements.js";
import { drawMarks } from "./marks.js";
import { pointsOf } from "./timeline.js";

const MARKERS = ["circle", "rect", "triangle", "rectRot"];
const DASHES = [[], [8, 5], [2, 4], [9, 4, 2, 4]];
const FIGURES_IN_A_BATCH = 24;

/**
 * @param {string} name
 * @returns {string}
 */
function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/**
 * @param {string} text
 * @param {number} length
 * @returns {string} with its middle left out, if it is longer
 */
function shortened(text, length) {
  const half = Math.floor(length / 2);
  return text.length > length ? `${text.slice(0, half - 1)}…${text.slice(-half)}` : text;
}

/**
 * @param {Axis} axis
 * @param {boolean} namesRows
 */
function scaleOf(axis, namesRows) {
  return {
    type: axis.isLog ? "logarithmic" : "linear",
    min: axis.low,
    max: axis.high,
    title: { display: axis.label !== "", text: axis.label, color: () => themeColour("faint") },
    grid: { display: !namesRows, color: () => themeColour("rule") },
    /** @param {import("chart.js").Scale} scale */
    afterBuildTicks(scale) {
      scale.ticks = axis.ticks.map(({ value }) => ({ value }));
    },
    ticks: {
      autoSkip: false,
      color: () => themeColour("faint"),
      /**
       * @this {import("chart.js").Scale}
       * @param {number} value
       */
      callback(value) {
        const label = axis.ticks.find((tick) => tick.value === value)?.label ?? "";
        return shortened(label, Math.max(this.chart.width / 15, 16));
      },
    },
  };
}

/** @param {Series} series */
function datasetOf({ label, shape, colour, marker, dash, points }) {
  const hasMarkers = shape === "markedLine" || shape === "dots";
  const hasLine = shape === "markedLine" || shape === "line";
  return {
    label,
    data: points,
    showLine: hasLine,
    borderColor: colour,
    backgroundColor: colour,
    borderWidth: 1.5,
    borderDash: DASHES[dash],
    pointStyle: hasMarkers ? MARKERS[marker] : hasLine ? "line" : "rect",
    pointRadius: hasMarkers ? 3.5 : 0,
    pointHoverRadius: points[0].note ? 6 : 0,
    pointHitRadius: points[0].note ? 12 : 0,
  };
}

/**
 * The arrow keys go from point to point, and Enter opens a point's link.
 * @param {ScatterChart} chart
 * @param {Series[]} series
 * @param {(point: FigurePoint) => void} onPoint
 */
function followKeys(chart, series, onPoint) {
  const noted = [...series.keys()].filter((number) => series[number].points[0].note);
  let line = 0;
  let index = -1;
  chart.canvas.addEventListener("keydown", (event) => {
    const link = series[noted[line]].points[index]?.link;
    if (event.key === "Enter" && link) open(link, "_blank", "noopener");
    const across = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const along = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (across === undefined && along === undefined) return;
    event.preventDefault();
    line = (line + (across ?? 0) + noted.length) % noted.length;
    const { points } = series[noted[line]];
    index = Math.max(0, Math.min(index + (along ?? 0), points.length - 1));
    const active = [{ datasetIndex: noted[line], index }];
    chart.setActiveElements(active);
    chart.tooltip?.setActiveElements(active, { x: 0, y: 0 });
    chart.update();
    onPoint(points[index]);
  });
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Figure} figure
 * @param {Series[]} series with their points
 * @param {(point: FigurePoint) => void} onPoint
 */
function drawChart(canvas, figure, series, onPoint) {
  /** @typedef {import("chart.js").ActiveElement} Active */
  /** @param {Active[]} active */
  const pointAt = (active) =>
    active.map((each) => series[each.datasetIndex].points[each.index]).find(({ note }) => note);
  const options = {
    animation: false,
    maintainAspectRatio: false,
    interaction: { mode: "nearest", intersect: true },
    scales: { x: scaleOf(figure.x, false), y: scaleOf(figure.y, figure.hasRows) },
    /** @type {(event: unknown, active: Active[]) => void} */
    onHover(_event, active) {
      const point = pointAt(active);
      canvas.style.cursor = point?.link ? "pointer" : "";
      if (point) onPoint(point);
    },
    /** @type {(event: { native: PointerEvent }, active: Active[]) => void} */
    onClick(event, active) {
      // A finger only selects, since it cannot hover.
      const link = event.native.pointerType === "touch" ? "" : pointAt(active)?.link;
      if (link) open(link, "_blank", "noopener");
    },
    plugins: {
      legend: {
        position: "bottom",
        labels: {
          usePointStyle: true,
          color: themeColour("text"),
          filter: (/** @type {{ text: string }} */ item) => item.text !== "",
        },
      },
      tooltip: {
        filter: (/** @type {{ raw: FigurePoint }} */ item) => item.raw.note !== undefined,
        callbacks: { title: () => "", label: (/** @type {{ raw: FigurePoint }} */ item) => item.raw.note },
      },
    },
  };
  const marks = {
    id: "marks",
    /** @type {(chart: ScatterChart, dataset: { index: number }) => void} */
    beforeDatasetDraw: (chart, { index }) =>
      drawMarks(chart, series[index], figure.hasRows, themeColour("text")),
  };
  const data = { datasets: series.map(datasetOf) };
  const settings = /** @type {ScatterChart["config"]} */ (
    /** @type {unknown} */ ({ type: "scatter", data, options, plugins: [marks] })
  );
  followKeys(new Chart(canvas, settings), series, onPoint);
}

/**
 * @param {HTMLElement} reading
 * @param {FigurePoint} point
 */
function showReading(reading, { note = "", link }) {
  reading.replaceChildren(note);
  if (link) reading.append(" ", element("a", { href: link, target: "_blank" }, "open the commit"));
}

/**
 * @param {HTMLElement} section
 * @param {PageData} data
 * @returns {(passes: Passes) => void} shows the figures that hold a case which passes
 */
export function startFigures(section, { figures, timeline }) {
  /** @type {Map<Element, () => void>} */
  const undrawn = new Map();
  /** @param {Element} canvas */
  const draw = (canvas) => {
    undrawn.get(canvas)?.();
    undrawn.delete(canvas);
  };
  const observer = new IntersectionObserver(
    (entries) => entries.filter((each) => each.isIntersecting).forEach(({ target }) => draw(target)),
    { rootMargin: "300px" },
  );

  /** @param {Figure} figure */
  const build = (figure) => {
    const ariaLabel = `${figure.title}. The arrow keys read its points.`;
    const canvas = element("canvas", { tabIndex: 0, role: "img", ariaLabel });
    const frame = element("div", { className: "frame" }, canvas);
    const reading = element("p", { className: "reading", ariaLive: "polite" });
    frame.style.height = `${Math.round(figure.inches * 84)}px`;
    undrawn.set(canvas, () => {
      const series = figure.series.map((each) => ({ ...each, points: pointsOf(each, timeline) }));
      drawChart(canvas, figure, series, (point) => showReading(reading, point));
    });
    observer.observe(canvas);
    canvas.addEventListener("focus", () => draw(canvas));
    const caption = [element("b", {}, figure.title), element("small", {}, figure.subtitle)];
    return element("figure", {}, element("figcaption", {}, ...caption), frame, reading);
  };

  const gallery = element("div", { className: "gallery" });
  const list = batchedList(gallery, FIGURES_IN_A_BATCH, build);
  section.append(element("h2", {}, "Figures"), gallery, list.more);
  /** @type {Figure[]} */
  let shown = [];
  const redraw = () => {
    for (const canvas of gallery.querySelectorAll("canvas")) Chart.getChart(canvas)?.destroy();
    observer.disconnect();
    undrawn.clear();
    section.hidden = shown.length === 0;
    list.show(shown);
  };
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  return (passes) => {
    shown = figures.filter((figure) => figure.cases.some(passes));
    redraw();
  };
}
