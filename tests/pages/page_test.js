// The HTML report, in Chromium. PACELINE names the program, and CHROMIUM the browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";

const PACELINE = resolve(process.env.PACELINE ?? "build/paceline");
const HOSTILE = '=1|"</script><img src=x onerror=alert(1)><!--{{data}}';
const folder = mkdtempSync(join(tmpdir(), "paceline-pages-"));
let browser;

function result(benchmark, n, backend, value) {
  const samples = [0.99 * value, value, 1.01 * value];
  const metrics = [{ name: "time", unit: "s", better: "lower", value, samples }];
  const outcome = { machine: "local", status: "ok", verified: true, command: `./bench ${n}` };
  return { benchmark, params: { n }, backend, variant: "portable", ...outcome, metrics };
}

function writeRun(night, factor) {
  const results = [1000, 10000, 100000].flatMap((n) => [
    result("stream/triad", n, "serial", factor * n * 1e-7),
    result("stream/triad", n, "omp", n * 4e-8),
    result(HOSTILE, n, "serial", n * 1e-9),
  ]);
  const run = {
    format: "paceline-run",
    version: 1,
    started: `2026-11-${night}T02:00:00Z`,
    revision: `abcdef${night}`,
    repository: "https://example.org/a/b",
    machines: { local: { cpu: "Some CPU", hostname: HOSTILE } },
    results,
  };
  writeFileSync(join(folder, `${night}.json`), JSON.stringify(run));
}

async function open(context, file, options = {}) {
  const page = await browser.newPage(options);
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error));
  page.on("dialog", (dialog) => troubles.push(dialog.dismiss()));
  page.on("request", (request) => /^(file|data|blob):/.test(request.url()) || troubles.push(request));
  context.after(async () => {
    await page.close();
    assert.deepEqual(troubles, []);
  });
  await page.goto(`file://${join(folder, file)}`);
  await page.getByText(/^\d+ of \d+ cases$/).waitFor();
  return page;
}

before(async () => {
  for (let night = 10; night < 30; night += 1) writeRun(night, night < 20 ? 1 : 1.5);
  const paceline = (...words) => execFileSync(PACELINE, words, { cwd: folder, stdio: "pipe" });
  paceline("show", "10.json", "-o", "run.html", "--title", HOSTILE);
  paceline("compare", "10.json", "29.json", "--margin", "2", "-o", "verdicts.html");
  paceline("history", ".", "-o", "history.html");
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

for (const file of ["run.html", "verdicts.html", "history.html"]) {
  test(`${file} shows a hostile name as text, and fits a phone`, async (context) => {
    const page = await open(context, file, { viewport: { width: 360, height: 700 } });
    assert.ok((await page.locator("#tables, #findings").allInnerTexts()).join().includes(HOSTILE));
    assert.equal(await page.locator("img").count(), 0);
    assert.match(await page.locator("#details").innerText(), /Some CPU/);
    assert.ok((await page.evaluate("document.documentElement.scrollWidth")) <= 360);
  });
}

test("the summary comes first", async (context) => {
  const page = await open(context, "verdicts.html");
  assert.match(await page.locator("body").innerText(), /^3 slower/);
});

test("the filter and the suite boxes are mirrored in the URL", async (context) => {
  const page = await open(context, "run.html");
  await page.locator("#pattern").fill("n=1000@");
  await page.getByLabel("stream", { exact: true }).uncheck();
  assert.equal(await page.locator("#matches").innerText(), "1 of 9 cases");
  const again = await open(context, `run.html${new URL(page.url()).hash}`);
  assert.equal(await again.locator("#pattern").inputValue(), "n=1000@");
  assert.equal(await again.locator("#tables tbody tr").count(), 1);
});

test("a table sorts by value, from the keyboard", async (context) => {
  const page = await open(context, "run.html");
  const firstRow = page.locator("#tables tbody tr").first();
  await page.getByRole("button", { name: "median" }).press("Enter");
  assert.match(await firstRow.innerText(), /1\.00 µs/);
  await page.keyboard.press("Enter");
  assert.match(await firstRow.innerText(), /10\.0 ms/);
  await firstRow.locator("summary").press("Enter");
  assert.match(await firstRow.innerText(), /\.\/bench 100000/);
});

test("the arrow keys give a point's tooltip and its commit", async (context) => {
  const page = await open(context, "history.html");
  await page.locator("canvas").first().press("End");
  const tooltip = await page.evaluate("Object.values(Chart.instances)[0].tooltip.body[0].lines[0]");
  assert.match(tooltip, /2026-11-29/);
  const link = await page.locator(".reading a").first().getAttribute("href");
  assert.equal(link, "https://example.org/a/b/commit/abcdef29");
});

test("the CSV has each point, and no cell is a formula", async (context) => {
  const page = await open(context, "history.html");
  const download = page.waitForEvent("download");
  await page.locator("#downloads button").click();
  const rows = readFileSync(await (await download).path(), "utf8").trim().split("\n");
  assert.equal(rows.length, 1 + 9 * 20);
  assert.ok(rows.every((row) => !/(^|,)"?=/.test(row)));
});

test("the page follows the dark setting", async (context) => {
  const red = "parseInt(getComputedStyle(document.body).color.slice(4))";
  const light = await open(context, "run.html", { colorScheme: "light" });
  const dark = await open(context, "run.html", { colorScheme: "dark" });
  assert.ok((await light.evaluate(red)) < 80);
  assert.ok((await dark.evaluate(red)) > 180);
});
