- id: lemmacheck
  name: lemmacheck
  description: Prove, support or refute the formulas in mathematical notes
  entry: lemmacheck check --allow-empty
  language: python
  files: (?i)\.(md|markdown|qmd|rmd|tex|[rs]nw|html?)$
  exclude: (?i)(^|/)(readme|changelog|contributing|license)\.md$
  # One call fills every core by itself.
  require_serial: true
