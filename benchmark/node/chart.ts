// Usage: chart.js RUN.json... > CHART.svg
// Draws limber's speed against each scene's first peer, from `limber-bench --json`. Of several runs it takes the median.
import { readFileSync } from 'node:fs';

interface Row {
  scene: string;
  engine: string;
  threads: number;
  ms: number;
}

interface Bar {
  scene: string;
  peer: string;
  ratio: number;
}

const PEERS: Record<string, string> = {
  jolt: 'Jolt',
  rapier: 'Rapier (wasm)',
  plain: 'plain loop',
  'three.js': 'three.js',
  'three-vrm': 'three-vrm',
};
// Its peer's row is another scene's work, and only a yardstick.
const LEFT_OUT = 'crowd-100';
const TICKS = [1, 2, 5, 10, 20, 50, 100, 200];
const WIDTH = 760;
const LEFT = 220;
const TOP = 44;
const PITCH = 26;

function barsOf(run: Row[]): Bar[] {
  const rows = run.filter(({ scene, threads }) => threads === 1 && scene !== LEFT_OUT);
  return rows.flatMap((ours) => {
    const peer = rows.find(({ scene, engine }) => scene === ours.scene && engine in PEERS);
    return ours.engine === 'limber' && peer ? { scene: ours.scene, peer: peer.engine, ratio: peer.ms / ours.ms } : [];
  });
}

function medians(bars: Bar[]): Bar[] {
  return [...new Set(bars.map(({ scene }) => scene))].map((scene) => {
    const runs = bars.filter((bar) => bar.scene === scene).sort((a, b) => a.ratio - b.ratio);
    return runs[(runs.length - 1) >> 1];
  });
}

const across = (ratio: number) =>
  Math.round(LEFT + ((WIDTH - LEFT - 50) * Math.log(ratio)) / Math.log(TICKS[TICKS.length - 1]));

function text(x: number, y: number, words: string, attributes = ''): string {
  return `<text x="${x}" y="${y}" ${attributes}>${words.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</text>`;
}

function drawBar({ scene, peer, ratio }: Bar, index: number): string[] {
  const y = TOP + PITCH * index;
  const end = across(ratio);
  return [
    text(12, y + 17, scene),
    text(LEFT - 8, y + 17, PEERS[peer], 'text-anchor="end" fill="#666"'),
    `<rect x="${Math.min(LEFT, end)}" y="${y + 4}" width="${Math.abs(end - LEFT)}" height="18" fill="#2a7ab0"/>`,
    text(Math.max(LEFT, end) + 6, y + 17, `${ratio.toFixed(ratio < 20 ? 1 : 0)}×`, 'font-weight="bold"'),
  ];
}

function draw(bars: Bar[]): string {
  const bottom = TOP + PITCH * bars.length;
  const grid = TICKS.flatMap((tick) => [
    `<path d="M${across(tick)} ${TOP}V${bottom}" stroke="#ddd"/>`,
    text(across(tick), bottom + 18, `${tick}×`, 'text-anchor="middle" fill="#666"'),
  ]);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${bottom + 30}" font-family="sans-serif" font-size="13">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    text(12, 26, "limber's speed against each peer, on one thread (log scale)", 'font-size="15" font-weight="bold"'),
    ...grid,
    ...bars.flatMap(drawBar),
    '</svg>',
  ].join('\n');
}

const bars = process.argv.slice(2).flatMap((path) => barsOf(JSON.parse(readFileSync(path, 'utf8'))));
if (bars.length) {
  console.log(draw(medians(bars)));
} else {
  console.error('chart: give it the output of `limber-bench --json`, from a run on one thread with a peer');
  process.exitCode = 2;
}
