// Prints the seconds from opening a page until it has drawn a chart and answered its filter.
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
const page = await browser.newPage();
const start = performance.now();
await page.goto(pathToFileURL(process.argv[2]).href);
await page.locator("canvas").first().scrollIntoViewIfNeeded();
await page.locator("canvas[width]").first().waitFor();
await page.locator("#pattern").fill("no such case");
await page.locator("#matches", { hasText: /^0 of/ }).waitFor();
console.log((performance.now() - start) / 1000);
await browser.close();
