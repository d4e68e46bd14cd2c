name: Pages

# Switch it on once: Settings → Pages → Source: GitHub Actions.
on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: pages

jobs:
  export:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
      - run: python start.py export site
      - name: Offer the same folder as a zip, for use with no network
        run: |
          cp -r site hyperplane-lessons
          python -m zipfile -c site/hyperplane-lessons.zip hyperplane-lessons
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  publish:
    needs: export
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
