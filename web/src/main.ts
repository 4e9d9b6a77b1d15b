import { getSession } from './server';
import { Studio } from './studio';
import { box, fill, make } from './ui/dom';
import { Shell } from './ui/shell';
import { animateView } from './views/animate';
import { checkView } from './views/check';
import { driveView } from './views/drive';
import { exportView } from './views/export';
import { partsView } from './views/parts';
import { poseView } from './views/pose';
import { rigView } from './views/rig';
import { toolsView } from './views/tools';
import { weightsView } from './views/weights';
import { openGiven } from './work';

declare global {
  interface Window {
    /** For the browser's console, and for tests to learn where things are on the canvas. */
    studio: Studio;
  }
}

const TABS = {
  check: checkView,
  rig: rigView,
  pose: poseView,
  weights: weightsView,
  parts: partsView,
  animate: animateView,
  drive: driveView,
  tools: toolsView,
  export: exportView,
};

async function start(): Promise<void> {
  const tab = location.hash.slice(1);
  const studio = (window.studio = new Studio(await getSession(), TABS, Object.hasOwn(TABS, tab) ? tab : 'check'));
  await studio.library.restore();
  new Shell(studio);
  addEventListener('unhandledrejection', ({ reason }) => studio.activity.complain(reason));
  await studio.refresh();
  await openGiven(studio);
}

start().catch((error: Error) => {
  document.body.className = 'empty';
  fill(document.body, box('welcome', make('h1', {}, 'The studio cannot start'), error.message));
});
