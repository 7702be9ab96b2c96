import type { Point } from './raster';

export const SERIES_COLOURS = ['#4c9aff', '#f5a524', '#3ecf8e', '#e879f9', '#f87171', '#a3a3a3'];
export const CHART = { width: 320, height: 200, left: 38, right: 10, top: 8, bottom: 34 };

export interface Series {
  name: string;
  points: Point[];
}

export interface ChartLayout {
  lines: { name: string; colour: string; path: string }[];
  xTicks: { at: number; label: string }[];
  yTicks: { at: number; label: string }[];
}

/** Places series in a `CHART`-sized SVG. The app and the HTML report both draw from this. */
export function layOutChart(series: Series[], xEnd = 1, yEnd = 1): ChartLayout {
  const toX = (x: number): number => CHART.left + (x / xEnd) * (CHART.width - CHART.left - CHART.right);
  const toY = (y: number): number =>
    CHART.height - CHART.bottom - (Math.min(y, yEnd) / yEnd) * (CHART.height - CHART.top - CHART.bottom);
  const ticks = (end: number, place: (value: number) => number): ChartLayout['xTicks'] =>
    [0, 0.25, 0.5, 0.75, 1].map((share) => ({
      at: place(share * end),
      label: String(end > 10 ? Math.round(share * end) : Number((share * end).toFixed(2))),
    }));
  return {
    lines: series.map(({ name, points }, i) => ({
      name,
      colour: SERIES_COLOURS[i % SERIES_COLOURS.length],
      path: points.map(({ x, y }, index) => `${index ? 'L' : 'M'}${toX(x).toFixed(1)} ${toY(y).toFixed(1)}`).join(''),
    })),
    xTicks: ticks(xEnd, toX),
    yTicks: ticks(yEnd, toY),
  };
}
