PREFIX ?= $(HOME)/.local

# The last tag, with the commits since and the hash of the last: 1.2.0, or 1.2.0+3.g9c1185a.
# dpkg and semver both read that form. Outside a clone it is empty.
VERSION := $(shell test -e .git && { git describe --tags --match 'v[0-9]*' --dirty || \
	echo "v0.0.0-$$(git rev-list --count HEAD)-g$$(git describe --always --dirty --exclude '*')"; } 2>/dev/null | \
	sed -E 's/^v//; s/-([0-9]+)-g/+\1.g/; s/(\+.*)-dirty$$/\1.dirty/; s/-dirty$$/+dirty/')

GH_oldest := $(shell sed -n 's/^const OldestGh = "\(.*\)"$$/\1/p' internal/program/version.go)
GH_newest := 2.105.0
ACTIONLINT := 1.7.12
GOLANGCI_LINT := 2.12.2
GORELEASER := 2.11.2
NODE := 24.16.0
SCHEMA := @octokit/graphql-schema@16.0.0
OPENAPI := @octokit/openapi@24.0.0
RIVAL := cc-safety-net@2.4.5
CLIENTS_PYTHON := pygithub=2.9.0

# GH=oldest, GH=newest or GH=2.100.0 picks the gh to run. The default is the one on PATH.
GH :=
GH_VERSION := $(or $(GH_$(GH)),$(GH))

TOOLS := $(CURDIR)/.tools
# Set for each command, since make 3.81 does not search a PATH that it exports.
WITH_TOOLS := PATH="$(if $(GH),$(TOOLS)/gh-$(GH_VERSION):)$(TOOLS):$$PATH"
WITH_NODE := export PATH="$(TOOLS)/node-$(NODE)/conda/bin:$$PATH";
# Every build tag, as in .golangci.yml, so that no file escapes go vet.
TAGS := agents,clients,dist,share,vm

.PHONY: build share install uninstall dist test test-race test-dist test-agents test-clients test-live test-vm fuzz demo picture bench lint generate record-api record-released clean gh node

build:
	CGO_ENABLED=0 go build -trimpath -ldflags '-X github.com/safegh/safegh/internal/program.version=$(VERSION)' -o bin/ ./cmd/...

# Man pages and completions, laid out as they are installed.
share:
	rm -rf bin/share
	CGO_ENABLED=0 GOOS= GOARCH= go run -trimpath -tags share ./cmd/safegh bin/share

# Sets $root. The paths come through the environment, so they may hold quotes.
# A shell such as zsh leaves the tilde of PREFIX=~/x as it is.
install uninstall: export PREFIX := $(PREFIX)
FIND_ROOT = untilde() { case "$$1" in "~" | "~/"*) printf %s "$$HOME$${1\#?}" ;; *) printf %s "$$1" ;; esac; }; \
	root=$$(untilde "$${PREFIX:?is empty}"); \
	case "$$root" in /*) ;; *) root=$$PWD/$$root ;; esac; \
	root=$$(untilde "$${DESTDIR-}")$${root%/}
REMOVE_PAGES = for page in "$$root"/share/man/man1/safegh*.1; do \
	if grep -qs "Generated from safegh's help" "$$page"; then rm "$$page"; fi; done

# A program is renamed into place, since an agent may call the hook at any moment.
install: build share
	@set -e; umask 022; $(FIND_ROOT); \
	mkdir -p "$$root/bin"; \
	for name in safegh safegh-hook safegh-run; do \
		install -m 755 "bin/$$name" "$$root/bin/.$$name.new"; \
		mv -f "$$root/bin/.$$name.new" "$$root/bin/$$name"; \
		printf 'installed %s\n' "$$root/bin/$$name"; \
	done; \
	$(REMOVE_PAGES); \
	for file in $$(cd bin && find share -type f); do \
		mkdir -p "$$root/$${file%/*}"; \
		install -m 644 "bin/$$file" "$$root/$$file"; \
	done; \
	printf 'installed man pages and completions in %s\n' "$$root/share"; \
	case "$${DESTDIR:+staged}:$$PATH:" in staged* | *":$$root/bin:"*) ;; \
		*) printf '%s is not on your PATH, and agents will call safegh by name.\n' "$$root/bin" ;; esac

uninstall:
	@set -e; $(FIND_ROOT); \
	test -e "$$root/bin/safegh" || printf 'There is no %s. PREFIX says where to look.\n' "$$root/bin/safegh"; \
	if test -z "$$DESTDIR" && "$$root/bin/safegh" uninstall --dry-run 2>/dev/null | grep -qF "$$root/bin/safegh"; then \
		echo 'An agent still calls this safegh, and would block every tool call without it. This comes first: safegh uninstall' >&2; \
		exit 1; \
	fi; \
	$(REMOVE_PAGES); \
	for file in bin/safegh bin/safegh-hook bin/safegh-run share/bash-completion/completions/safegh \
		share/zsh/site-functions/_safegh share/fish/vendor_completions.d/safegh.fish; do \
		if test -e "$$root/$$file"; then rm "$$root/$$file"; printf 'removed %s\n' "$$root/$$file"; fi; \
	done

# A snapshot needs no tag, remote or token, and publishes nothing.
dist:
	@.ci/fetch goreleaser $(GORELEASER)
	SAFEGH_VERSION='$(or $(VERSION),0.0.0)' .tools/goreleaser-$(GORELEASER)/goreleaser release --snapshot --clean

test: gh
	$(WITH_TOOLS) go test ./...

# The race detector needs a C compiler.
test-race: gh
	$(WITH_TOOLS) go test -race -timeout 30m ./...

test-dist: gh dist
	$(WITH_TOOLS) go test -tags dist -count=1 -run Dist ./internal/dev/installtest

# AGENT=codex runs one agent.
test-agents: gh .tools/agents/installed
	$(WITH_NODE) $(WITH_TOOLS) go test -tags agents -count=1 -v -timeout 30m -run '/$(AGENT)' ./internal/dev/agenttest

# npm gets a scratch home and only the user's way to the registry. It runs no
# install script, since one starts its agent: the tests run them, offline.
.tools/agents/installed: internal/dev/agenttest/package.json | node
	@set -e; $(WITH_NODE) home=$$(mktemp -d "$${TMPDIR:-/tmp}/safegh-npm.XXXXXX"); trap 'rm -rf "$$home"' EXIT; \
	for key in registry cafile proxy https-proxy noproxy; do \
		value=$$(npm config get $$key); \
		case "$$value" in "" | null | undefined) ;; *) echo "$$key=$$value" ;; esac; \
	done >"$$home/.npmrc"; \
	rm -rf $(@D); mkdir -p $(@D); cp $< $(@D); \
	echo "Installing the agents from npm into $(@D), which takes about 2 GB."; \
	env -i PATH="$$PATH" HOME="$$home" NODE_EXTRA_CA_CERTS="$$NODE_EXTRA_CA_CERTS" \
		HTTPS_PROXY="$${HTTPS_PROXY:-$$https_proxy}" NO_PROXY="$${NO_PROXY:-$$no_proxy}" \
		npm install --prefix $(@D) --ignore-scripts --no-package-lock --no-audit --no-fund --no-update-notifier; \
	touch $@

# CLIENT=Octokit runs one client.
test-clients: gh .tools/clients/installed
	$(WITH_NODE) $(WITH_TOOLS) go test -tags clients -count=1 -v -run '/$(CLIENT)' ./internal/dev/clienttest

# Without micromamba the tests take the python3 on PATH, and say what it lacks.
.tools/clients/installed: internal/dev/clienttest/package.json | node
	rm -rf $(@D); mkdir -p $(@D); cp $< $(@D)
	$(WITH_NODE) npm install --prefix $(@D) --ignore-scripts --no-package-lock --no-audit --no-fund --no-update-notifier
	@set -e; if command -v micromamba >/dev/null; then \
		micromamba create --yes --quiet --override-channels --channel conda-forge \
			--prefix "$(TOOLS)/clients/python" $(CLIENTS_PYTHON); \
	fi
	touch $@

# Writes to the real repository REPO, once you have agreed. ONLY=undo picks some assumptions.
test-live: export REPO := $(REPO)
test-live: export ONLY := $(ONLY)
test-live: gh build
	@$(WITH_TOOLS) go run ./internal/dev/live -safegh bin/safegh -repo "$$REPO" -only "$$ONLY"

# RUN=Sweep picks tests. DEBIAN=trixie picks the guest's release.
DEBIAN ?= bookworm
test-vm: .tools/vm/$(DEBIAN)/built
	go test -tags vm -count=1 -v -timeout 1h -run '$(RUN)' ./internal/dev/vmtest -image "$(CURDIR)/$(<D)"

.tools/vm/%/built: internal/dev/vmtest/image.sh
	rm -rf $(@D)
	sh $< $* $(@D)
	touch $@

# Runs each target in turn. FUZZ=Push picks some.
FUZZTIME ?= 5m
fuzz:
	@set -e; grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z]*' [a-z]* | grep '$(FUZZ)' | while IFS=: read -r file func; do \
		echo "$${func#func } in $${file%/*}"; \
		go test "./$${file%/*}" -run '^$$' -fuzz "^$${func#func }$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 5x </dev/null; \
	done

demo: gh
	@$(WITH_TOOLS) go run ./internal/dev/demo

# Redraws the README's picture from the demo's last steps.
picture: gh
	$(WITH_TOOLS) go run ./internal/dev/demo -picture docs/morning.svg

# The guard that the hook is measured beside comes from npm. Without npm its column stays empty.
bench: gh
	@test -x .tools/cc-safety-net || ! command -v npm >/dev/null || { \
		npm install --prefix .tools/rival --ignore-scripts --no-package-lock --silent $(RIVAL) && \
		ln -sf rival/node_modules/.bin/cc-safety-net .tools/; }
	@$(WITH_TOOLS) go run ./internal/dev/bench $(BENCH)

lint:
	@.ci/fetch golangci-lint $(GOLANGCI_LINT)
	@.ci/fetch actionlint $(ACTIONLINT)
	.tools/golangci-lint-$(GOLANGCI_LINT)/golangci-lint run ./...
	go run ./internal/dev/conditions $$(find [a-z]* -name '*.go')
	GOOS=linux go vet -tags $(TAGS) ./...
	GOOS=darwin go vet ./...
	.tools/actionlint-$(ACTIONLINT)/actionlint .github/workflows/*.yml internal/dev/actiontest/testdata/workflow.yml

generate:
	@set -e; dir=$$(mktemp -d "$${TMPDIR:-/tmp}/safegh-schema.XXXXXX"); trap 'rm -rf "$$dir"' EXIT; \
	(cd "$$dir" && for package in $(SCHEMA) $(OPENAPI); do tar -xzf "$$(npm pack --loglevel=error "$$package")"; done); \
	go run ./internal/dev/generate "$$dir/package"

# At a release: keeps its exported API as the one that `make test` compares with.
record-api:
	@set -e; api=$$(go run ./internal/dev/api .); printf '%s\n' "$$api" >internal/dev/api/testdata/released.txt

# At a release: records what its programs, in the folder RELEASED, give to the scripts that `make test` compares.
record-released: gh
	$(WITH_TOOLS) go test -count=1 ./internal/dev/upgradetest -released "$$(cd "$${RELEASED:?is empty}" && pwd)"

clean:
	rm -rf bin dist .tools

# Fetches a Node unless the one on PATH can use a proxy, as Octokit needs. Such a one is new enough for the agents.
node:
	@node --use-env-proxy -e 0 2>/dev/null || .ci/fetch node $(NODE)

# Fetches the gh that GH names, or else the oldest unless a recent one is on PATH. A link to
# safegh under that name does not count. The scratch home keeps gh away from the user's login.
gh:
ifneq ($(GH),)
	@.ci/fetch gh '$(GH_VERSION)'
else
	@set -e; home=$$(mktemp -d "$${TMPDIR:-/tmp}/safegh-gh.XXXXXX"); trap 'rm -rf "$$home"' EXIT; \
	gh=$$($(WITH_TOOLS); command -v gh || true); \
	case "$$(readlink "$$gh" 2>/dev/null)" in safegh | */safegh) gh= ;; esac; \
	env -i PATH="$$PATH" HOME="$$home" GH_CONFIG_DIR="$$home" GH_TELEMETRY=0 GH_NO_UPDATE_NOTIFIER=1 "$$gh" --version 2>/dev/null | \
	awk -v oldest=$(GH_oldest) ' \
		NR == 1 { sub(/^v/, "", $$3); split($$3, have, "."); split(oldest, want, "."); \
			recent = have[1] * 1000 + have[2] >= want[1] * 1000 + want[2] } \
		END { exit !recent }' || { \
		echo "No gh $(GH_oldest) or later is on PATH, so one goes into .tools."; \
		.ci/fetch gh $(GH_oldest); \
		ln -sf gh-$(GH_oldest)/gh .tools/gh; \
	}
endif
