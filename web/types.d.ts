// The data that src/output/pages/ puts into a page. All text in it is the user's, and is never markup.

import type * as ChartJs from "chart.js";

declare global {
  const Chart: typeof ChartJs.Chart;

  interface PageData {
    findings: Table[];
    figures: Figure[];
    tables: Table[];
    details: { title: string; facts: [string, string][] }[];
    downloads: Download[];
    timeline: TimelineRun[];
  }

  interface Table {
    title: string;
    columns: { heading: string; isNumber: boolean }[];
    rows: Row[];
  }

  interface Row {
    cells: string[];
    /** The numbers that cells sort by. */
    keys?: (number | null)[];
    /** Of its case. A row without one passes every filter. */
    name?: string;
    tone?: string;
    note?: string;
    command?: string;
    /** Of the last cell. */
    link?: string;
  }

  /** As src/output/figures/figure.hpp has it. */
  interface Figure {
    title: string;
    subtitle: string;
    x: Axis;
    y: Axis;
    hasRows: boolean;
    inches: number;
    series: Series[];
    cases: string[];
  }

  interface Axis {
    label: string;
    isLog: boolean;
    low: number;
    high: number;
    ticks: { value: number; label: string }[];
  }

  interface Series {
    label: string;
    shape: "line" | "markedLine" | "dots" | "bar" | "column" | "band";
    colour: string;
    marker: number;
    dash: number;
    thickness: number;
    points: FigurePoint[];
    /** A history's line, in place of its points. */
    packed?: PackedLine;
  }

  interface FigurePoint {
    x: number;
    y: number;
    low?: number;
    high?: number;
    note?: string;
    caption?: string;
    link?: string;
  }

  interface PackedLine {
    values: string;
    unit: string;
    unitSize: number;
    csv: string;
  }

  interface TimelineRun {
    seconds: number;
    note: string;
    link: string;
    csv: string;
  }

  interface Download {
    file: string;
    text: string;
    /** The rows of the packed lines follow the text. */
    hasTimeline?: boolean;
  }

  type ScatterChart = ChartJs.Chart<"scatter", FigurePoint[]>;
  type Passes = (caseName: string) => boolean;
}
