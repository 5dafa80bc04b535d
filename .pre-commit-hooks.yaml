- id: virgola
  name: virgola
  description: Check grammar and spelling in prose files
  entry: virgola check
  language: python
  files: '(?i)\.(md|markdown|mdx|qmd|rmd|rst|adoc|asciidoc|org|ipynb|tex|typ|html?|txt)$'
  exclude: '(?i)(^|/)(requirements[^/]*|constraints[^/]*|CMakeLists)\.txt$'
  require_serial: true
- id: virgola-commit-message
  name: virgola (commit message)
  description: Check grammar and spelling in the commit message
  entry: virgola check
  language: python
  stages: [commit-msg]
