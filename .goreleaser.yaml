# make dist runs this as a snapshot, and nothing is published.
version: 2
project_name: safegh

before:
  hooks:
    - make share
    # Debian wants man pages compressed.
    - sh -c 'rm -rf bin/deb && mkdir bin/deb && cp bin/share/man/man1/*.1 bin/deb && gzip -9n bin/deb/*.1'

builds:
  - &build
    id: safegh
    main: ./cmd/safegh
    binary: bin/safegh
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/safegh/safegh/internal/program.version={{ .Version }}"]
  - <<: *build
    id: safegh-hook
    main: ./cmd/safegh-hook
    binary: bin/safegh-hook
  - <<: *build
    id: safegh-run
    main: ./cmd/safegh-run
    binary: bin/safegh-run

# An archive is laid out as a prefix.
archives:
  - wrap_in_directory: true
    builds_info: {owner: root, group: root, mode: 0o755}
    files:
      - {src: bin/share, dst: share, info: &data {owner: root, group: root, mode: 0o644}}
      - {src: README.md, dst: share/doc/safegh/README.md, info: *data}
      - {src: docs, dst: share/doc/safegh/docs, info: *data}
      - {src: cmd/safegh/systemd, dst: share/doc/safegh/systemd, info: *data}

# The package has no scripts, so it enables nothing and makes no user.
nfpms:
  - formats: [deb]
    maintainer: safegh <safegh@safegh.invalid>
    section: vcs
    description: |-
      GitHub CLI wrapper that checks every write
      safegh runs gh behind a gate that stops a coding agent's misdirected writes,
      and answers review threads by what they say. "safegh version" says whether
      the gh on PATH is recent enough.
    bindir: /usr
    dependencies: [git]
    # Debian's own gh may be too old, and one from elsewhere is unknown to dpkg.
    suggests: [gh]
    contents:
      - {src: bin/deb/*.1.gz, dst: /usr/share/man/man1/, file_info: &mode {mode: 0o644}}
      - {src: bin/share/bash-completion/completions/safegh, dst: /usr/share/bash-completion/completions/safegh, file_info: *mode}
      - {src: bin/share/zsh/site-functions/_safegh, dst: /usr/share/zsh/vendor-completions/_safegh, file_info: *mode}
      - {src: bin/share/fish/vendor_completions.d/safegh.fish, dst: /usr/share/fish/vendor_completions.d/safegh.fish, file_info: *mode}
      - {src: cmd/safegh/systemd/safegh.*, dst: /usr/lib/systemd/system/, file_info: *mode}
      - {src: README.md, dst: /usr/share/doc/safegh/README.md, file_info: *mode}
      - {src: docs/*.*, dst: /usr/share/doc/safegh/docs/, file_info: *mode}
      - {src: docs/guides/*.md, dst: /usr/share/doc/safegh/docs/guides/, file_info: *mode}

checksum:
  name_template: checksums.txt

# GoReleaser reads nothing from a clone that has no remote, so make names the version.
snapshot:
  version_template: '{{ envOrDefault "SAFEGH_VERSION" "0.0.0" }}'

changelog:
  disable: true
release:
  disable: true
