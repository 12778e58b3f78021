// Gives the site's workers jobs directly, from within the page.

import { bundleForSite } from "../../build/bundle.js";

/** @import { Page } from "playwright-core" */

const SOURCE = await bundleForSite("page/socket.js", { globalName: "bundled" });

/**
 * The page's bundle exports nothing, so it gets a second copy of its `Socket`.
 * @param {Page} page
 * @returns {Promise<import("playwright-core").JSHandle<typeof import("../../page/socket.js")>>}
 */
export async function socketsIn(page) {
  if (await page.evaluate("!globalThis.sockets"))
    await page.evaluate(`${SOURCE}; globalThis.sockets = bundled`);
  return page.evaluateHandle("globalThis.sockets");
}

/**
 * The exact values of a position's turns, and the milliseconds until they first came.
 * @type {(page: Page, variant: string, start: string) => Promise<{values: string[], time: number}>}
 */
export const exactValues = async (page, variant, start) =>
  (await socketsIn(page)).evaluate(
    async ({ Socket }, game) => {
      const [socket, began] = [new Socket("/engine"), performance.now()];
      /** @type {{value: string}[]} */
      const values = await new Promise((resolve, reject) => {
        socket
          .ask({ ask: "analyse", game }, (news) => news.values && resolve(news.values))
          .catch(reject);
      });
      socket.close();
      return { values: values.map(({ value }) => value).sort(), time: performance.now() - began };
    },
    { variant, start, turns: [] },
  );
