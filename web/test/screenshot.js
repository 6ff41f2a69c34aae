// Usage: screenshot.js FILE. Takes the manual's picture of the playground, for scripts/gallery.sh.
import { openPlayground } from './browser.js';

const cleanups = [];
try {
  const { page, frames, vertices } = await openPlayground((cleanup) => cleanups.push(cleanup), { width: 960, height: 600 });
  await page.locator('#softness').fill('2.5', { force: true });
  await frames(25);
  const fromBack = ({ world: [x, y, z] }) => Math.hypot(x, y - 0.5, z - 0.05);
  const [{ x, y }] = (await vertices()).sort((a, b) => fromBack(a) - fromBack(b));
  await page.mouse.move(x, y + 4);
  await page.mouse.down();
  await page.mouse.move(x, y - 150);
  await frames(4);
  await page.screenshot({ path: process.argv[2] });
} finally {
  for (const cleanup of cleanups.reverse()) await cleanup();
}
