/** The page's style sheet. Each tone is an ink and a wash, and every ink has a contrast of 4.5 or more on its wash. */

import { STATUSES } from './mutant.ts';

const COLOURS = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --paper: #fff; --ink: #1b2028; --faint: #555e6b; --rule: #d9dde3; --link: #0b57c2;
  --bad: #ab1a26; --bad-wash: #fde9ea; --warn: #794b00; --warn-wash: #fdf1d3;
  --good: #146333; --good-wash: #e2f5e8; --info: #0b52b5; --info-wash: #e4eefd; --quiet-wash: #eceef2;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #101318; --paper: #181c23; --ink: #e5e9ef; --faint: #a3adbb; --rule: #303743; --link: #86b7ff;
    --bad: #ff9ea3; --bad-wash: #3c1d23; --warn: #f0c468; --warn-wash: #342a14;
    --good: #7fdba0; --good-wash: #162f22; --info: #93bfff; --info-wash: #182a46; --quiet-wash: #252b35;
  }
}
.bad { --tone: var(--bad); --wash: var(--bad-wash) }
.warn { --tone: var(--warn); --wash: var(--warn-wash) }
.good { --tone: var(--good); --wash: var(--good-wash) }
.info { --tone: var(--info); --wash: var(--info-wash) }
.quiet { --tone: var(--faint); --wash: var(--quiet-wash) }`;

const FRAME = `
* { box-sizing: border-box }
html { scroll-padding-top: 7rem }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
main, nav > div, footer { max-width: 76rem; margin: auto; padding: 0 clamp(.75rem, 3vw, 2rem) }
footer { padding-block: 2.5rem; color: var(--faint); font-size: .8rem }
nav { position: sticky; top: 0; z-index: 2; background: var(--paper); border-bottom: 1px solid var(--rule) }
nav > div { display: flex; gap: 1.4rem; align-items: center; height: 2.75rem; overflow-x: auto; white-space: nowrap; font-size: .875rem }
nav a { color: var(--faint); text-decoration: none }
nav a:hover, nav a:first-child { color: var(--ink) }
h1 { margin: 1.6rem 0 1rem; font-size: clamp(1.15rem, 3vw, 1.5rem); line-height: 1.3 }
h2 { margin: 2.2rem 0 .6rem; font-size: 1.15rem }
h2 small { font-size: inherit; font-weight: 400 }
h3 code { font: inherit; font-family: var(--mono) }
h3 { margin: 0; font-size: .95rem; color: var(--ink) }
p { margin: .4rem 0 }
a { color: var(--link) }
:focus-visible { outline: 2px solid var(--link); outline-offset: -2px }
small, .lead, .why, dt { color: var(--faint) }
small { font-size: .8rem }
code, pre, .place { font: .8125rem/1.55 var(--mono); tab-size: 4; font-variant-ligatures: none }
code, .place, h3, .row > * { unicode-bidi: isolate }
pre { margin: 0; padding: .3rem .6rem; border-radius: 4px; background: var(--page) }
pre, code, dd, .why, .notes li { white-space: pre-wrap }
summary { cursor: pointer }
img { display: block; max-width: min(100%, 48rem); margin-top: .3rem; border: 1px solid var(--rule) }
blockquote { margin: 0; font-weight: 600 }
.lead { margin: -.4rem 0 .8rem }
.figures { display: flex; flex-wrap: wrap; gap: .6rem; margin: 1rem 0 }
.figures > div { flex: 1 1 10rem; padding: .6rem .9rem }
.figures dt { font-size: .8rem }
.figures dd { margin: 0; white-space: normal; font-size: .875rem }
.figures b { display: block; font-size: 1.5rem; line-height: 1.3 }
.gate { padding: .5rem .9rem; border-radius: 6px; background: var(--wash); color: var(--tone); font-weight: 600 }
.notes { margin: .8rem 0; padding: .5rem .9rem .5rem 1.9rem; border-radius: 6px; background: var(--quiet-wash); font-size: .875rem }`;

const PARTS = `
.figures > div, .card, .table, .file { background: var(--paper); border: 1px solid var(--rule); border-radius: 6px }
.card { margin: .6rem 0; padding: .6rem .9rem; border-left: 3px solid var(--tone) }
.card > header, .row { display: flex; flex-wrap: wrap; gap: .15rem .7rem; align-items: baseline }
.card > header { margin-bottom: .3rem; color: var(--faint); font-size: .8rem }
.row, .why, .facts { font-size: .875rem }
.id { user-select: all }
header > .id, .row > .id { margin-left: auto; color: var(--faint) }
.badges { display: flex; flex-wrap: wrap; gap: .25rem; align-items: start }
.badge { padding: 0 .5rem; border-radius: 1rem; background: var(--wash); color: var(--tone); font: 600 .72rem/1.25rem system-ui, sans-serif; white-space: nowrap }
.fold > summary { padding: .25rem 0; color: var(--link); font-size: .85rem }
.facts { display: grid; grid-template-columns: 6.5rem minmax(0, 1fr); gap: .35rem .8rem; align-items: baseline; margin: .5rem 0 }
.facts dd { margin: 0 }
.witness { margin: .5rem 0 0; font-size: .875rem }
.witness small { margin-right: .4rem; font-weight: 600 }
.brief { color: var(--ink) }
.mutants .card { margin: .3rem 0; padding-block: .4rem }
.mutant > :last-child { margin-bottom: 0 }
.mutant .why { margin-top: .2rem; font-size: .8rem }
.edit { padding: 0; overflow: hidden }
.edit > * { display: block; padding: .1rem .6rem .1rem 1.7rem; text-decoration: none }
.edit > ::before { display: inline-block; width: 1.1rem; margin-left: -1.1rem }
del { background: var(--bad-wash) } del b, del::before { color: var(--bad) } del::before { content: '-' }
ins { background: var(--good-wash) } ins b, ins::before { color: var(--good) } ins::before { content: '+' }
.unseen { outline: 1px dashed var(--faint); outline-offset: -1px }
.share { display: flex; gap: .5rem; align-items: center; white-space: nowrap }
.bar { flex: none; width: 5rem; height: .5rem; border-radius: 1rem; background: var(--rule); fill: var(--tone) }
#funnel .bar { width: 20vw; max-width: 16rem }
.table { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-size: .875rem; overflow-wrap: normal }
th, td { padding: .4rem .9rem; text-align: left; font-weight: 400 }
thead th { color: var(--faint); font-size: .8rem; white-space: nowrap }
tbody tr { border-top: 1px solid var(--rule) }
.heat table { min-width: 62rem; padding: .5rem; table-layout: fixed; border-collapse: separate; border-spacing: 3px }
.heat :is(th, td) { padding: 0; color: var(--ink); font-weight: 600; text-align: center }
.heat small { font-size: .72rem; font-weight: 400 }
.heat thead small { display: block }
.heat thead td { width: 8.5rem }
.heat tbody th { position: sticky; left: 0; padding-left: .3rem; background: var(--paper); text-align: left }
.heat tbody td { height: 2.2rem; border-radius: 4px; background: var(--page) }
.heat a { display: block; color: inherit; line-height: 2.2rem; outline-color: currentColor }
.heat td.depth-1 { background: var(--wash); color: var(--tone) }
.heat td.depth-2 { background: color-mix(in srgb, var(--tone) 35%, var(--paper)) }
.heat td.depth-3 { background: var(--tone); color: var(--paper) }`;

const SOURCE = `
.filter { position: sticky; top: 2.8rem; z-index: 1; display: flex; gap: .4rem; padding: .5rem 0; overflow-x: auto; background: var(--page) }
.filter label { padding: .2rem .8rem .2rem .5rem; border: 1px solid var(--rule); border-radius: 1rem; background: var(--paper); font-size: .85rem; white-space: nowrap; cursor: pointer }
.filter label:has(:checked) { border-color: var(--link); background: var(--info-wash) }
.filter input { margin: 0 .1rem 0 0; vertical-align: -.12em; outline-offset: 2px }
.file { margin: .5rem 0; overflow: clip }
.file > summary { padding: .5rem .9rem }
.file > summary .place { margin-right: .5rem; font-weight: 700 }
.file > summary .badges { display: inline-flex }
.file[open] > summary { border-bottom: 1px solid var(--rule) }
.file > .fold > summary { padding-left: .9rem; background: var(--page) }
.chunk { content-visibility: auto; contain-intrinsic-height: auto 138rem }
.line { display: flex; min-height: 1.38rem; padding-right: .6rem; list-style: none }
.line > code { flex: 1; min-width: 0; line-height: 1.38rem }
.line > .badges { justify-content: end; max-width: 45%; padding: 1px 0 0 .5rem }
.number { flex: none; width: 4.4rem; padding-right: .9rem; color: var(--faint); font: .75rem/1.38rem var(--mono); text-align: right; white-space: nowrap }
.number, .line > .badges { user-select: none }
summary > .number::before { content: '▸'; float: left; margin-left: .5rem }
[open] > summary > .number::before { content: '▾' }
.uncovered { background: var(--warn-wash) }
summary.line:hover, .line:target, :target > .line { background: var(--info-wash) }
.mutants { padding: 0 .6rem 0 4.4rem }
mark { background: none; color: inherit; text-decoration: underline dotted var(--faint) 1px; text-underline-offset: .25em }
mark:is(.Killed, .Timeout) { text-decoration-color: var(--good) }
mark.Hardened { background: var(--info-wash); text-decoration: underline double var(--info) 1px }
mark.NoCoverage { background: var(--warn-wash); text-decoration: underline dashed var(--warn) 1px }
mark.Survived { background: var(--bad-wash); text-decoration: underline solid var(--bad) 2px }
@media (max-width: 44rem) {
  .line { flex-wrap: wrap }
  .line > .badges { flex-basis: 100%; max-width: none; padding-bottom: .2rem }
  .number { width: 3.2rem; padding-right: .5rem }
  .mutants { padding-left: .6rem }
  .facts { grid-template-columns: minmax(0, 1fr); row-gap: .1rem }
  .facts dd { margin-bottom: .4rem }
  #files :is(.bar, td small, tr > :nth-child(4)), #funnel tr > :nth-child(3), .heat small, .heat thead small { display: none }
  #files :is(th, td) { padding-inline: .5rem; white-space: normal }
  #files .place { overflow-wrap: anywhere }
  .heat table { min-width: 22rem; padding: .2rem; border-spacing: 1px; font-size: .7rem }
  .heat thead td { width: 2.2rem }
}
@media print { nav, .filter { display: none } }`;

const FILTERS = Object.keys(STATUSES).map(
  (status) => `
.filter:has([value=${status}]:checked) ~ .file:not(.${status}),
.filter:has([value=${status}]:checked) ~ .file :is(.mutant, .line .badge):not(.${status}) { display: none }
.filter:has([value=${status}]:checked) ~ .file mark:not(.${status}) { background: none; text-decoration: none }`,
);

export const STYLE = `${COLOURS}${FRAME}${PARTS}${SOURCE}${FILTERS.join('')}\n`;
