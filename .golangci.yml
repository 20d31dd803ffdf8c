version: "2"

run:
  tests: true
  build-tags: [agents, clients, dist, share, vm]

linters:
  default: standard
  enable:
    - bodyclose
    - durationcheck
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - lll
    - misspell
    - nestif
    - unconvert
    - wastedassign
  settings:
    forbidigo:
      forbid:
        - pattern: ^fmt\.Print
          msg: print through stdout, which notices a write that fails
    lll:
      line-length: 120
  exclusions:
    presets:
      - std-error-handling
    rules:
      - path-except: ^cmd/safegh/
        linters: [forbidigo]
      # Test helpers return a response whose body they have read and closed.
      - path: _test\.go
        linters: [bodyclose]
      # A row of a test's table holds a whole command line, so tests have 160 characters.
      - path: _test\.go
        linters: [lll]
        source: ^.{0,160}$

formatters:
  enable:
    - gofmt
    - goimports

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
