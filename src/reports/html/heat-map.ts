/** The grid of layers and directions, as a table whose colours repeat its figures. */

import { type Cell, DIRECTIONS, type Layer, LAYERS } from '../../core/grid.ts';
import { DIRECTION_IDS, titleOf } from '../matrix-grid.ts';
import { markup, type Markup } from './markup.ts';
import type { Tone } from './parts.ts';

export interface Heat {
  figure: string;
  /** The figure in words. */
  says: string;
  tone: Tone;
  /** The more, the deeper its colour. */
  weight: number;
  /** The id of what tells more. */
  target?: string;
}

export function heatMap(heatOf: (cell: Cell) => Heat | undefined): Markup {
  const heads = DIRECTION_IDS.map((id) => markup`<th scope="col">${id} <small>${DIRECTIONS[id].name}</small></th>`);
  const rows = (Object.keys(LAYERS) as Layer[]).map((layer) => {
    const cells = DIRECTION_IDS.map((direction) => cellOf({ layer, direction }, heatOf({ layer, direction })));
    const { name, examines } = LAYERS[layer];
    return markup`<tr><th scope="row" title="${examines}">${layer} <small>${name}</small></th>${cells}</tr>`;
  });
  return markup`<div class="table heat" role="group" aria-label="Layers by directions" tabindex="0">
    <table><thead><tr><td></td>${heads}</tr></thead><tbody>${rows}</tbody></table></div>`;
}

function cellOf(cell: Cell, heat: Heat | undefined): Markup {
  if (!heat) return markup`<td></td>`;
  const { figure, says, tone, weight, target } = heat;
  const depth = weight >= 5 ? 3 : weight >= 2 ? 2 : 1;
  const title = `${titleOf(cell)}: ${says}`;
  const content = target === undefined ? figure : markup`<a href="#${target}" aria-label="${title}">${figure}</a>`;
  return markup`<td class="${tone} depth-${depth}" title="${title}">${content}</td>`;
}
