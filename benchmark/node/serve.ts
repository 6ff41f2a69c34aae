// A peer's end of the pipe from limber-bench. The first line is the scene as JSON, and each later one is `step` or
// `read`. Every line is answered with one line of JSON.
import { createInterface } from 'node:readline';

export const STEP_SECONDS = 1 / 60;

export interface Peer {
  /** Optional: untimed work before a step, counted from 0. */
  prepare?(step: number): void;
  step(): void;
  /** What the scene's error is measured from. */
  read(): number[];
}

function timeStep(peer: Peer, step: number): number {
  peer.prepare?.(step);
  const start = performance.now();
  peer.step();
  return (performance.now() - start) / 1000;
}

export async function serve<Scene>(create: (scene: Scene) => Peer): Promise<void> {
  let peer: Peer | undefined;
  let steps = 0;
  for await (const line of createInterface({ input: process.stdin })) {
    let answer: number[] = [];
    if (!peer) peer = create(JSON.parse(line));
    else answer = line === 'step' ? [timeStep(peer, steps++)] : peer.read();
    console.log(JSON.stringify(answer));
  }
}
