version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    errcheck:
      # A failed write to the terminal or a buffer has nowhere better to be reported.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    nolintlint:
      require-explanation: true
      require-specific: true
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
