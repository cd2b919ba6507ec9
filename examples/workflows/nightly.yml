# Saves a run as `baseline` on the branch benchmark-history each night, and publishes the history.
# In the line with OWNER, write the owner of paceline's repository, and the commit that you want.
# Set the source of GitHub Pages to "GitHub Actions".
name: Nightly benchmarks

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

concurrency: nightly-benchmarks

jobs:
  record:
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: paceline
        uses: OWNER/paceline/action@aaad4528f27f02d8bb5ed810bbabbccc80339ade
        with:
          mode: record
          name: baseline
      # A failed case does not keep the others off the page.
      - if: ${{ !cancelled() && steps.paceline.outputs.page }}
        uses: actions/upload-pages-artifact@v4
        with:
          path: ${{ steps.paceline.outputs.page }}

  publish:
    needs: record
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
