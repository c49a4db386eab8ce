# The agents change their transcripts without notice, so the hook meets their newest versions weekly.
name: Agents

on:
  schedule:
    - cron: "23 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  agents:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - uses: actions/setup-node@v4
        with:
          node-version: "22"
      - run: sudo apt-get update && sudo apt-get install --yes tmux iproute2
      # Ubuntu restricts the user namespaces that the checks and Codex's sandbox run in.
      - run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - run: make test-agents
        env:
          NEWEST: "1"
