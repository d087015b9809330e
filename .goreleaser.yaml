# goreleaser release --snapshot --clean    fills dist/, and publishes nothing.
version: 2
project_name: flocktop

before:
  hooks:
    - go run ./scripts/manuals generated

builds:
  - &build
    id: linux-amd64
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64]
  - <<: *build
    id: others
    # The tests package one target: each of the others takes minutes to compile.
    skip: '{{ isEnvSet "ONE_TARGET" }}'
    targets: [linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - docs
      - {src: generated/man, dst: man}
      - {src: generated/completions, dst: completions}

nfpms:
  - formats: [deb, rpm]
    file_name_template: "{{ .ConventionalFileName }}"
    description: top and an inbox for AI coding agents
    maintainer: The flocktop authors
    license: MIT
    section: utils
    suggests: [tmux]
    contents:
      - {src: generated/man/*, dst: /usr/share/man/man1/}
      - {src: generated/completions/flocktop.bash, dst: /usr/share/bash-completion/completions/flocktop}
      - {src: generated/completions/flocktop.fish, dst: /usr/share/fish/vendor_completions.d/flocktop.fish}
      - {src: generated/completions/_flocktop, dst: /usr/share/zsh/vendor-completions/_flocktop, packager: deb}
      - {src: generated/completions/_flocktop, dst: /usr/share/zsh/site-functions/_flocktop, packager: rpm}
      - {src: LICENSE, dst: /usr/share/doc/flocktop/copyright, packager: deb}
      - {src: LICENSE, dst: /usr/share/licenses/flocktop/LICENSE, packager: rpm}

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  disable: true
