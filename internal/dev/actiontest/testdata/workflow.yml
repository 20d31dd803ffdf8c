# actionlint checks these inputs against the actions' own files.
on: issues
permissions:
  issues: write
jobs:
  triage:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
        with:
          preset: standard
          allow: acme/docs
          agents: claude
      - run: gh issue comment 1 --body "Thank you."
        env:
          GH_TOKEN: ${{ github.token }}
      - uses: ./.github/actions/finish
        if: always()
