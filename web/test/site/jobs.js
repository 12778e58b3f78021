// Gives the site's worker a job directly, from within the page.

/** @import { Page } from "playwright-core" */

/**
 * The exact values of a position's turns, and the milliseconds until they first came.
 * @type {(page: Page, variant: string, start: string) => Promise<{values: string[], time: number}>}
 */
export const exactValues = (page, variant, start) =>
  page.evaluate(
    async (game) => {
      /** @type {typeof import("../../page/socket.js")} */
      const { Socket } = await import(new URL("socket.js", document.baseURI).href);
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
