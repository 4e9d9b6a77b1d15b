// A folder that an earlier release saved: its history is there, and its last stroke of paint reaches the export.
//
//   node stored.js ADDRESS FOLDER
import assert from 'node:assert/strict';
import { visit } from './user.js';

const [address, folder] = process.argv.slice(2);

await visit(address, folder, async (user) => {
  await user.sees('Paint');
  const labels = await user.page.evaluate(() => window.studio.library.selected.versions.map(({ label }) => label));
  assert.deepEqual(labels, ['Open', 'Rig', 'Paint']);
  await user.tab('Export');
  await user.save(user.button('Download'), 'exported.glb');
});
