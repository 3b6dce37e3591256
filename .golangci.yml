version: "2"
run:
  build-tags: [faults]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, misspell, nilnesserr, revive, unconvert, unparam, usestdlibvars]
  settings:
    errorlint:
      errorf: false
formatters:
  enable: [gofmt]
