// A machine from the command line: its pivot is corrected, and a stage is run from its form. Then a broken file is dropped.
//
//   node machine.js ADDRESS FOLDER BROKEN
import assert from 'node:assert/strict';
import { visit } from './user.js';

const [address, folder, broken] = process.argv.slice(2);

await visit(address, folder, async (user) => {
  const { page } = user;
  await user.sees('Open');
  await user.tab('Parts');
  await user.button('Find parts').click();
  await user.sees('Find parts');
  await page.getByLabel('Pivot y').fill('0.123');
  await page.keyboard.press('Enter');
  await user.sees('Move the pivot');
  await user.look('parts');
  await user.tab('Export');
  await user.save(user.button('Download'), 'pivoted.glb');

  await user.tab('Tools');
  await page.getByLabel('Tool').selectOption('normalize');
  await page.getByLabel('Height').fill('3m');
  await user.button('Run normalize').click();
  await user.sees('Normalize');
  await user.look('tools');
  await user.tab('Export');
  await user.save(user.button('Download'), 'tall.glb');

  await user.drop(['<b>broken.glb', broken]);
  assert.match(await page.getByRole('alert').textContent(), /^Opening <b>broken.glb failed_b_broken.glb: /);
  assert.equal(await page.locator('.model').count(), 1);
});
