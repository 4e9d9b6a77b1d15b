// From a dropped model to an exported one. tests/e2e/test_studio.py runs it, and judges the files that it leaves.
//
//   node character.js ADDRESS FOLDER BIPED MOTION
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { visit } from './user.js';

const [address, folder, biped, motion] = process.argv.slice(2);
const NAME = '<script>alert(1)<script><img src=x onerror=alert(2)>';
const distance = (a, b) => Math.hypot(...a.place.map((value, axis) => value - b.place[axis]));

async function dropAndRig(user) {
  const { page } = user;
  await page.getByText('Drop a model here').waitFor();
  await user.look('welcome');
  await user.drop([`${NAME}.glb`, biped]);
  await page.getByText('Passed').waitFor();
  assert.equal(await page.locator('.model').first().textContent(), NAME);
  assert.equal(await page.locator('body script, body img').count(), 0);
  await user.look('check');
  await user.button('Next: Rig').click();
  await user.button('Rig').click();
  await user.sees('Rig');
  await page.getByText('Rigged as biped').waitFor();
}

async function pose(user) {
  await user.tab('Pose');
  const hand = await user.joint('arm[0].right[2]');
  await user.drag(hand, 35, -90);
  await user.sees('Move RightHand');
  const moved = await user.joint('arm[0].right[2]');
  assert.ok(Math.hypot(moved.x - hand.x - 35, moved.y - hand.y + 90) < 3, 'the hand follows the pointer');
  await user.look('pose');
  return moved;
}

// The belly is given to the head, which no binding would do.
async function paint(user) {
  await user.tab('Weights');
  await user.page.getByLabel('Show').selectOption({ label: 'Head' });
  await user.page.getByLabel('Strength').fill('1');
  await user.drag(await user.joint('spine[1]'), 14, 0);
  await user.sees('Paint');
  await user.look('weights');
}

async function dragKnee(user) {
  const { page } = user;
  await user.tab('Rig');
  const before = await user.joint('leg[0].left[1]');
  await user.drag(before, 0, 25);
  await user.sees('Move LeftLeg');
  const after = await user.joint('leg[0].left[1]');
  assert.ok(Math.hypot(after.x - before.x, after.y - before.y - 25) < 1.5, 'the knee is where it was dropped');
  await user.look('rig');
  await page.keyboard.press('Control+z');
  await user.sees('Paint');
  assert.ok(distance(await user.joint('leg[0].left[1]'), before) < 1e-5);
  await page.getByRole('button', { name: 'Redo' }).click();
  await user.sees('Move LeftLeg');
  return { before: before.place, after: after.place };
}

async function animate(user) {
  const { page } = user;
  await user.tab('Animate');
  await user.button('Make the usual clips').click();
  await user.sees('Make clips');
  await page.getByRole('button', { name: 'Pause' }).click();
  await page.locator('.event', { hasText: 'Footstep' }).first().waitFor();
  await page.getByLabel('Time', { exact: true }).fill('0');
  const foot = await user.joint('leg[0].left[2]');
  await page.getByLabel('Time', { exact: true }).fill('500');
  assert.ok(distance(await user.joint('leg[0].left[2]'), foot) > 0.1, 'the timeline moves the foot');
  await user.look('animate');
  await user.drop(['borrowed.glb', motion]);
  await user.sees('Add motion');
}

async function drive(user) {
  const { page } = user;
  const state = (name) => page.locator('.states [aria-pressed=true]', { hasText: name }).waitFor();
  await user.tab('Drive');
  await user.button('Steep').click();
  await page.keyboard.down('KeyD');
  await state('Move');
  await user.until(() => Math.abs(window.studio.viewport.orbit.target.x) > 0.3);
  await user.look('drive');
  await page.keyboard.up('KeyD');
  await page.keyboard.press('KeyK');
  await state('Defeat');
  await user.button('25').click();
  await page.getByText(/ms a frame/).waitFor();
  await user.look('crowd');
}

await visit(address, folder, async (user) => {
  const { page } = user;
  await dropAndRig(user);
  await pose(user);
  await paint(user);
  const knee = await dragKnee(user);

  // This stroke is in no model's file yet when the page is reloaded.
  await user.tab('Weights');
  await user.drag(await user.joint('leg[0].right[1]'), 0, 14);
  await user.sees('Paint');
  await page.evaluate(() => window.studio.saved);
  await page.reload();
  await user.sees('Paint');

  await animate(user);
  await drive(user);
  await user.tab('Export');
  await user.save(user.button('Download'), 'exported.glb');
  await user.button(/Unity/).click();
  await user.save(user.button('Download'), 'unity.zip');
  await user.look('export');
  await user.save(page.getByRole('button', { name: 'Save a still' }), 'still.png');
  writeFileSync(join(folder, 'knee.json'), JSON.stringify(knee));
});
