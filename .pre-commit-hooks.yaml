- id: repomap-map
  name: repo-map.md is up to date
  description: Fails with a diff when the map has drifted from the code. `repomap map --force` writes it anew.
  entry: repomap map --check
  language: python
  pass_filenames: false
  always_run: true
