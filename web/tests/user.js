// Someone at the studio's page, in Debian's Chromium. With SINEW_SHOTS set to a folder, `look` leaves screenshots there.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';

const SHOTS = process.env.SINEW_SHOTS;
const PATIENCE = 200_000;

class User {
  constructor(page, folder) {
    this.page = page;
    this.folder = folder;
  }

  button(name) {
    return this.page.locator('aside').getByRole('button', { name, exact: typeof name === 'string' });
  }

  async tab(name) {
    await this.page.locator('nav').getByRole('button', { name }).click();
    await this.page.locator('nav [aria-pressed=true]', { hasText: name }).waitFor();
  }

  /** Playwright's own waitForFunction needs eval, which the page's policy forbids. */
  async until(holds, argument) {
    for (const end = Date.now() + PATIENCE; !(await this.page.evaluate(holds, argument)); await sleep(50))
      assert.ok(Date.now() < end, `this never came true: ${holds}`);
  }

  /** Waits until the page shows the version that an edit of this name made, or an error. */
  async sees(label) {
    await this.until((start) => {
      const project = window.studio?.library.selected;
      const shown = project?.now.label.startsWith(start) && project.now.file === window.studio.figure?.file;
      return !!document.querySelector('[role=alert]') || (shown && !document.querySelector('fieldset').disabled);
    }, label);
    assert.deepEqual(await this.page.getByRole('alert').allTextContents(), []);
  }

  /** Takes pairs of a name and a path. */
  async drop(...files) {
    const contents = files.map(([name, path]) => [name, readFileSync(path).toString('base64')]);
    await this.page.evaluate((dropped) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of dropped)
        dataTransfer.items.add(new File([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    }, contents);
  }

  /** Where a joint is now, in the world and on the page. */
  joint(role) {
    return this.page.evaluate((wanted) => {
      const { figure, bones, viewport } = window.studio;
      const place = bones.placeOf(figure.joints.find((joint) => joint.role === wanted));
      const { left, top } = viewport.canvas.getBoundingClientRect();
      const { x, y } = viewport.onScreen(place);
      return { place: place.toArray(), x: x + left, y: y + top };
    }, role);
  }

  async drag({ x, y }, right, down) {
    await this.page.mouse.move(x, y);
    await this.page.mouse.down();
    await this.page.mouse.move(x + right, y + down, { steps: 3 });
    await this.page.mouse.up();
  }

  /** Presses the button, and keeps what it downloads under this name. Gives the name that the page proposed. */
  async save(button, name) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), button.click()]);
    await download.saveAs(join(this.folder, name));
    return download.suggestedFilename();
  }

  async look(name) {
    if (SHOTS) await this.page.screenshot({ path: join(SHOTS, `${name}.png`) });
  }
}

/** Fails if the page throws, opens a dialog, or asks for anything that is not the studio's. */
export async function visit(address, folder, act) {
  const browser = await chromium.launch({
    executablePath: '/usr/bin/chromium',
    args: [
      '--use-angle=swiftshader',
      '--enable-unsafe-swiftshader',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
  try {
    // Every pixel is drawn on the CPU.
    const page = await browser.newPage({ viewport: { width: 1360, height: 820 }, deviceScaleFactor: SHOTS ? 1 : 0.4 });
    const faults = [];
    page.setDefaultTimeout(PATIENCE);
    page.on('pageerror', (error) => faults.push(error.stack));
    page.on('dialog', (dialog) => faults.push(dialog.message()));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on(
      'request',
      (request) =>
        request.url().startsWith(address) || /^(blob|data):/.test(request.url()) || faults.push(request.url()),
    );
    await page.goto(address);
    await act(new User(page, folder)).finally(() => assert.deepEqual(faults, []));
  } finally {
    await browser.close();
  }
}
