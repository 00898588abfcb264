site_name: pqfarm manual
site_dir: manual # pqfarm.paths.MANUAL
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
exclude_docs: |
  /examples/*/
theme:
  name: material
  font: false # A lab may have no internet, so nothing is loaded from another host.
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
plugins: [search]
markdown_extensions:
  - pymdownx.superfences
  - toc: { permalink: true }
nav:
  - index.md
  - Guide:
      - guide/running-a-lab.md
  - Reference:
      - reference/accounts.md
      - reference/api.md
      - reference/boards.md
      - reference/calling-convention.md
      - reference/constant-time.md
      - reference/gate.md
      - reference/grafana.md
      - reference/harness.md
      - reference/hosts.md
      - reference/languages.md
      - reference/leaderboard.md
      - reference/local-farm.md
      - reference/nightly.md
      - reference/profile.md
      - reference/protocol.md
      - reference/queue.md
      - reference/schemes.md
      - reference/simulator.md
      - reference/sources.md
      - reference/symmetric.md
      - reference/vectors.md
      - reference/verdicts.md
  - Measurements:
      - measurements/board-registers.md
      - measurements/timing-model.md
      - measurements/tuned.md
  - architecture.md
