import type { Series } from '../chart';
import type { Curves } from './scores';

export interface CurveChart {
  xLabel: string;
  yLabel: string;
  xEnd: number;
  series: Series[];
}

/** Precision against recall, and the F- and E-measures against the threshold. */
export function curveCharts(results: { name: string; curves: Curves }[]): CurveChart[] {
  const chart = (xLabel: string, yLabel: string, y: keyof Curves, x?: keyof Curves): CurveChart => ({
    xLabel,
    yLabel,
    xEnd: x ? 1 : 255,
    series: results.map(({ name, curves }) => ({
      name,
      points: curves[y].map((value, level) => ({ x: x ? curves[x][level] : level, y: value })),
    })),
  });
  return [
    chart('Recall', 'Precision', 'precision', 'recall'),
    chart('Threshold', 'F-measure', 'f'),
    chart('Threshold', 'E-measure', 'e'),
  ];
}
