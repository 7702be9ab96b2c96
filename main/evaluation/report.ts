import { html } from 'hono/html';
import { CHART, layOutChart } from '../../core/chart';
import { curveCharts } from '../../core/metrics/charts';
import type { CurveChart } from '../../core/metrics/charts';
import { METRICS, METRIC_NAMES } from '../../core/metrics/scores';
import { TINTS } from '../../core/overlay';
import type { Evaluation } from './evaluation';

const WORST_CASES = 12;
type Markup = ReturnType<typeof html>;

function chart({ series, xLabel, yLabel, xEnd }: CurveChart): Markup {
  const { lines, xTicks, yTicks } = layOutChart(series, xEnd);
  return html`<figure>
    <svg
      viewBox="0 0 ${CHART.width} ${CHART.height}"
      role="img"
      aria-label="${yLabel} against ${xLabel}"
      font-size="9"
      fill="#555"
    >
      ${yTicks.map(({ at, label }) => html`<path d="M${CHART.left} ${at}H${CHART.width - CHART.right}" stroke="#ddd" /><text x="${CHART.left - 5}" y="${at + 3}" text-anchor="end">${label}</text>`)}
      ${xTicks.map(({ at, label }) => html`<text x="${at}" y="${CHART.height - CHART.bottom + 13}" text-anchor="middle">${label}</text>`)}
      ${lines.map(({ path, colour }) => html`<path d="${path}" stroke="${colour}" stroke-width="1.5" fill="none" />`)}
    </svg>
    <figcaption>${yLabel} against ${xLabel.toLowerCase()}</figcaption>
  </figure>`;
}

/** One HTML file that needs nothing else. `picture` gives a JPEG of a frame's errors. */
export async function renderReport(
  title: string,
  evaluations: Evaluation[],
  picture: (evaluation: Evaluation, id: string) => Promise<Buffer>,
): Promise<string> {
  const charts = curveCharts(evaluations);
  const { lines } = layOutChart(charts[0].series);
  const sections: Markup[] = [];
  for (const evaluation of evaluations) {
    const worst = evaluation.frames.toSorted((a, b) => a.scores.iou - b.scores.iou).slice(0, WORST_CASES);
    const figures = await Promise.all(
      worst.map(
        async ({ id, scores }) =>
          html`<figure>
            <img
              alt="Errors on ${id}"
              src="data:image/jpeg;base64,${(await picture(evaluation, id)).toString('base64')}"
            />
            <figcaption>${id}: IoU ${scores.iou.toFixed(3)}</figcaption>
          </figure>`,
      ),
    );
    const missing = evaluation.missing.length
      ? html`<p>No prediction, so not scored: ${evaluation.missing.join(', ')}</p>`
      : '';
    sections.push(
      html`<h2>Worst cases of ${evaluation.name}</h2>
        ${missing}
        <div class="grid">${figures}</div>`,
    );
  }
  const page = await html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta
        http-equiv="Content-Security-Policy"
        content="default-src 'none'; img-src data:; style-src 'unsafe-inline'"
      />
      <title>${title}</title>
      <style>
        body {
          font:
            14px/1.5 system-ui,
            sans-serif;
          max-width: 1100px;
          margin: 2rem auto;
          padding: 0 1rem;
          color: #1a1a1a;
        }
        table {
          border-collapse: collapse;
          font-variant-numeric: tabular-nums;
        }
        th,
        td {
          padding: 4px 10px;
          text-align: right;
          border-bottom: 1px solid #ddd;
        }
        th:first-child {
          text-align: left;
        }
        figure {
          margin: 0;
          overflow-wrap: anywhere;
        }
        img {
          width: 100%;
        }
        .grid {
          display: grid;
          grid-template-columns: repeat(auto-fill, minmax(250px, 1fr));
          gap: 16px;
        }
      </style>
      <h1>${title}</h1>
      <table>
        <tr>
          <th>Source</th>
          <th>Frames</th>
          ${METRICS.map((metric) => html`<th>${METRIC_NAMES[metric]}</th>`)}
        </tr>
        ${evaluations.map(
          ({ name, frames, scores }, i) =>
            html`<tr>
              <th><span style="color: ${lines[i].colour}">■</span> ${name}</th>
              <td>${frames.length}</td>
              ${METRICS.map((metric) => html`<td>${scores[metric].toFixed(3)}</td>`)}
            </tr>`,
        )}
      </table>
      <h2>Curves</h2>
      <div class="grid">${charts.map(chart)}</div>
      <p>
        <span style="color: rgb(${TINTS.falsePositive.join()})">■</span> false positives
        <span style="color: rgb(${TINTS.falseNegative.join()})">■</span> false negatives
      </p>
      ${sections}
    </html>`;
  return page.toString();
}
