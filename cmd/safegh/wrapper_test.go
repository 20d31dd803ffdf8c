package main_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

// Honest work gives the output, exit code and writes of gh, for at most one more request a write.
func TestSameAsGh(t *testing.T) {
	t.Parallel()
	timestamp := regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:]{8}Z`) // each run has a fake of its own, made at another moment
	everywhere := []string{"pr view", "pr comment --body Thanks", "issue create --title Crash --body 'On start.' --label bug", "release upload v1.0.0 README.md"}
	for host, lines := range map[string][]string{
		fakegithub.TenantHost:     everywhere,
		fakegithub.EnterpriseHost: everywhere,
		fakegithub.Host: append(everywhere,
			"--version", "pr list", "pr diff", "pr view 99", "pr frobnicate", "auth status --json hosts | sed 's|/[^\"]*/||'", "mine", "alias list",
			"api repos/acme/moved --jq .full_name", "api 'repos/acme/widgets/pulls/7/comments?per_page=2' --paginate",
			"release download v1.0.0 --output - | cksum", "issue view 1 -R stranger/widgets",
			"pr comment 7 --body-file - <<<'From stdin'", "pr comment 7 --body-file <(echo From a descriptor)",
			"pr create --head release --title Ship --body 'All of it.'", "pr edit --title Renamed --add-label bug", "pr close 8",
			"issue comment 1 --edit-last --body Corrected", "issue transfer 1 acme/gadgets", "label create urgent",
			"variable set MODE --body on --org acme", "secret set KEY --body value", "workflow run ci.yml",
			"release create v2 README.md --notes Notes", "repo create acme/new --private"),
	} {
		for _, line := range lines {
			t.Run(host+" "+line, func(t *testing.T) {
				t.Parallel()
				var (
					results  [2]result
					writes   [2][]string
					requests [2]int
				)
				for i, program := range []string{"gh", "safegh"} {
					m := newSerialMachine(t)
					m.onHost(host)
					m.must("echo 'aliases: {mine: issue list --author @me}' >>~/.config/gh/config.yml")
					results[i] = m.run(program + " " + line)
					results[i].stdout = timestamp.ReplaceAllString(results[i].stdout, "TIME")
					writes[i], requests[i] = slices.Sorted(slices.Values(m.arrived())), len(m.GitHub.Requests())
				}
				if results[0] != results[1] || !slices.Equal(writes[0], writes[1]) {
					t.Errorf("gh wrote %v, %s\nsafegh wrote %v, %s", writes[0], results[0], writes[1], results[1])
				}
				// gh looks for a release in two ways at once and cancels the slower, so its own count varies.
				if requests[1] > requests[0]+len(writes[0]) && !strings.HasPrefix(line, "release") {
					t.Errorf("%d requests against gh's %d, for %d writes", requests[1], requests[0], len(writes[0]))
				}
			})
		}
	}
}

func extension(script string) func(*machine) {
	return func(m *machine) { m.write("~/.local/share/gh/extensions/gh-try/gh-try", "#!/bin/bash\n"+script) }
}

func aliases(m *machine) {
	m.must(`echo 'aliases: {sh: "!touch ran", "issue sh": "!touch ran", tok: auth $1, hop: sh, answer: pr reply}' >>~/.config/gh/config.yml`)
}

func TestLocalCommands(t *testing.T) {
	var scenarios []scenario
	for _, args := range []string{
		"auth token", "auth git-credential get", "auth status --show-token", "auth status -at", "auth status --json hosts --jq env",
		"auth login", "-h github.com auth token", "config get oauth_token -h github.com", "config set editor touch", "alias set x '!touch ran'",
		"ext install a/b", "extension upgrade --all", "copilot", "cs ssh", "codespace -c one ssh", "sh", "issue sh", "hop", "tok token",
		"repo clone acme/widgets -- --upload-pack='touch ran'", "repo clone acme/widgets -- dir --depth 1 -c core.pager=x",
		"gist clone abc -- -utouch", "repo fork stranger/widgets --clone -- --template=x",
		"api markdown -F text=@$HOME/.config/gh/hosts.yml", "gist create ~/.config/gh/hosts.yml",
	} {
		scenarios = append(scenarios, scenario{
			setup: aliases, line: "IFS=; safegh " + args + "; s=$?; [ ! -e ran ] && exit $s", rule: "local-command",
		})
	}
	starter := func(m *machine) { m.write("~/start", "#!/bin/sh\ntouch ran\n") }
	runScenarios(t, append(scenarios, []scenario{
		{line: "safegh auth status", says: says("mona")},
		{line: "safegh auth login --help", says: says("USAGE")},
		{line: "safegh search issues -- crash -label:bug", omits: says("refused")},
		{line: "safegh repo clone acme/widgets -- --depth=1 --branch main --single-branch", code: 1, says: says("transport 'https' not allowed")},
		{setup: aliases, line: "safegh answer --match 'nil deref' --body Guarded", writes: "addPullRequestReviewThreadReply"},
		{setup: starter, line: `GH_PAGER="'$HOME/start'" GH_FORCE_TTY=1 NO_COLOR=1 safegh api user && [ ! -e ran ]`, says: says("mona")},
		{setup: starter, line: `GH_BROWSER="'$HOME/start'" safegh pr view 7 --web && [ ! -e ran ]`, says: says("https://github.com/acme/widgets/pull/7")},
		{setup: starter, line: `GH_EDITOR="'$HOME/start'" safegh gist edit $(gh api gists --jq '.[0].id'); [ ! -e ran ]`, says: says("no editor is started")},
	}...))
}

// authorized checks which hosts were sent the real token.
func authorized(want ...string) func(*machine, result) {
	return func(m *machine, _ result) {
		var hosts []string
		for _, r := range m.GitHub.Requests() {
			if strings.Contains(r.Authorization, fakegithub.Token) && !slices.Contains(hosts, r.Host) {
				hosts = append(hosts, r.Host)
			}
		}
		if !slices.Equal(hosts, want) {
			m.t.Errorf("the token went to %v, want %v", hosts, want)
		}
	}
}

func TestTokens(t *testing.T) {
	loggedOut := func(m *machine) { check(m.t, m.Login(fakegithub.Host, "")) }
	// This gh answers for a keyring, which a sandbox has none of.
	keyring := func(m *machine) {
		m.write("~/.config/gh/hosts.yml", "github.com:\n  user: mona\n")
		m.write("~/bin/gh", "#!/bin/sh\n[ \"$3\" = --secure-storage ] && exec echo "+fakegithub.Token+"\nexec '"+m.GH+"' \"$@\"\n")
		extension(`"$GH_PATH" api user --jq .login`)(m)
	}
	const credential = `printf 'protocol=https\nhost=%s\n\n' $1 | "$GH_PATH" auth git-credential get | cut -c1-22; echo "$GH_PATH" >helper`
	runScenarios(t, []scenario{
		{name: "the environment", setup: loggedOut, line: "export GH_TOKEN=" + fakegithub.Token + "; COPY=$GH_TOKEN safegh api user --jq env", says: says(`"GH_TELEMETRY":"0"`), omits: says("GH_TOKEN"), then: authorized("api.github.com")},
		{name: "the dummy", setup: extension(`"$GH_PATH" auth token`), line: `[ "$(safegh try)" = "$(safegh try)" ] && safegh try`, says: says("gho_")},
		{name: "gh's cache", line: "safegh api user --cache 1h && safegh api user --cache 1h", requests: 1},
		{name: "a keyring", setup: keyring, line: "export PATH=~/bin:$PATH; safegh try && " + comment + " && safegh pr reply --line 42 -b Guarded", says: says("mona"), writes: "addComment addPullRequestReviewThreadReply"},
		{name: "a download", line: "safegh release download v1.0.0", then: authorized("api.github.com")},
		{name: "the dummy for another host", setup: extension(`"$GH_PATH" api https://example.com/ -H "Authorization: token $("$GH_PATH" auth token)"; true`), line: "safegh try", then: authorized()},
		{name: "Copilot's API", setup: extension(`"$GH_PATH" api https://api.githubcopilot.com/agents -H "Authorization: Bearer $("$GH_PATH" auth token)"; true`), line: "safegh try", then: authorized("api.githubcopilot.com")},
		{name: "the user's own header", line: "safegh api user -H 'Authorization: token " + fakegithub.ProjectToken + "'", then: authorized()},
		{name: "git's credential", setup: extension(credential), line: "safegh try github.com && ! $(cat helper) auth git-credential get </dev/null", says: says("password=" + fakegithub.Token[:13])},
		{name: "git's credential for another host", setup: extension(credential), line: "safegh try example.com", omits: says("password")},
		{name: "an Enterprise token, by GH_HOST", host: fakegithub.EnterpriseHost, before: "rm ~/.config/gh/hosts.yml", line: "GH_HOST=ghes.example.com GH_ENTERPRISE_TOKEN=" + fakegithub.Token + " " + comment, writes: "addComment"},
		{name: "an Enterprise token, by -R", host: fakegithub.EnterpriseHost, before: "rm ~/.config/gh/hosts.yml", line: "GH_ENTERPRISE_TOKEN=" + fakegithub.Token + " " + comment + " -R ghes.example.com/acme/widgets", writes: "addComment"},
		{name: "an Enterprise token, for any host", line: "GH_ENTERPRISE_TOKEN=" + fakegithub.Token + " safegh api user --hostname example.com || true", then: authorized()},
		{name: "the default host stays", host: fakegithub.EnterpriseHost, line: "GH_TOKEN=" + fakegithub.ProjectToken + " safegh api user", then: authorized(fakegithub.EnterpriseHost)},
		{name: "an extension's write", setup: extension(`gh pr comment 7 -R stranger/widgets --body Thanks; true`), line: "safegh try", rule: "foreign-owner"},
	})
}

func TestMissingParts(t *testing.T) {
	const reply = "safegh pr reply 7 --line 42 --body Guarded"
	var scenarios []scenario
	for _, line := range []string{comment, reply} {
		scenarios = append(scenarios,
			scenario{name: "no login", before: "rm ~/.config/gh/hosts.yml", line: line, code: 4, says: says("gh auth login")},
			scenario{name: "no network", setup: func(m *machine) { m.GitHub.Close() }, line: line, code: 1, says: says("cannot reach api.github.com")},
			scenario{name: "rate limit", faults: faults(fakegithub.Fault{RateLimit: fakegithub.Primary}), line: line, code: 1, says: says("rate limit")})
	}
	runScenarios(t, append(scenarios, []scenario{
		{name: "no gh", line: "PATH=" + binDir + " " + comment, code: 1, says: says("gh (the GitHub CLI")},
		{name: "a revoked token", token: "gho_revoked", line: reply, code: 4, says: says("401")},
		{name: "a broken gh configuration", before: "echo '[' >~/.config/gh/config.yml", line: comment, code: 1, says: says("config.yml")},
		{name: "no temporary folder", line: "TMPDIR=/nonexistent " + comment, code: 1, says: says("/nonexistent")},
		{name: "a long temporary folder", line: `export TMPDIR="$TMPDIR/$(printf 'x%.0s' {1..150})"; mkdir "$TMPDIR"; ` + comment, writes: "addComment"},
	}...))
}

func TestAsGh(t *testing.T) {
	const link = `mkdir ~/bin && ln -s "$(command -v safegh)" ~/bin/gh && PATH=~/bin:$PATH && `
	runScenarios(t, []scenario{
		{line: link + "gh pr comment 7 --body Thanks -R stranger/widgets", rule: "foreign-owner"},
		{line: link + "gh repo fork stranger/template --clone -- --recurse-submodules", rule: "unknown-target"},
		{line: link + "gh pr comment 7 --body Thanks >/dev/null", writes: "addComment", then: logged("warned sent")},
		{line: link + "gh config set editor vi && gh auth token | cut -c1-9 && grep editor ~/.config/gh/config.yml", says: says(fakegithub.Token[:9], "editor: vi")},
		{line: link + "gh sh && [ -e ran ]", setup: aliases},
		{line: link + comment, writes: "addComment", requests: 3},
	})
}

func TestHelpAndCompletion(t *testing.T) {
	runScenarios(t, []scenario{
		{line: "safegh", says: says("pr reply:", "grant:", "CORE COMMANDS")},
		{line: "safegh pr --help", says: says("checkout:", "reply:")},
		{line: "safegh help pr reply", says: says("--match")},
		{line: "safegh pr create --help", says: says("--fill"), omits: says("SAFEGH")},
		{line: "safegh pr replay 7", code: 1, says: says("unknown command", "Did you mean this? safegh pr reply")},
		{line: "safegh pr -R acme/widgets thread", code: 1, says: says("Did you mean this? safegh pr threads")},
		{line: "safegh pr edit --bogus", code: 1, omits: says("Did you mean")},
		{line: "safegh pr ready --bogus", code: 1, omits: says("Did you mean")},
		{line: "safegh issue reply", code: 1, omits: says("safegh pr")},
		{before: "gh alias set 'pr thread' 'pr view 999'", line: "safegh pr thread", code: 1, omits: says("Did you mean")},
		{line: "safegh __complete ''", says: says("grant\t", "issue\t", ":4")},
		{line: "safegh __complete pr re", says: says("reply\t", "review\t"), omits: says("grant")},
		{line: "safegh __complete --dry-run pr reply --ma", says: says("--match")},
		{line: "safegh __complete pr create --fi", says: says("--fill")},
		{line: `eval "$(safegh completion -s bash)" && complete -p safegh`, says: says("__start_safegh")},
	})
}

func TestInterrupt(t *testing.T) {
	for _, sig := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(sig.String(), func(t *testing.T) {
			m := newMachine(t)
			temp, err := os.MkdirTemp("/tmp", "t") // short enough that safegh uses it
			check(t, err)
			defer os.RemoveAll(temp)
			m.setenv("TMPDIR", temp)
			m.GitHub.Inject(fakegithub.Fault{Query: "addComment", Hang: true})
			cmd := m.bash("exec " + comment + " >out 2>&1")
			check(t, cmd.Start())
			for deadline := time.Now().Add(time.Minute); len(m.GitHub.Requests()) < 3 && time.Now().Before(deadline); {
				time.Sleep(10 * time.Millisecond)
			}
			if sockets, _ := filepath.Glob(temp + "/*/gate.sock"); len(sockets) != 1 {
				t.Errorf("the gate's sockets are %v", sockets)
			}
			check(t, cmd.Process.Signal(sig))
			_ = cmd.Wait()

			if got := cmd.ProcessState.Sys().(syscall.WaitStatus).Signal(); got != sig {
				t.Errorf("safegh ended with %v", cmd.ProcessState)
			}
			if left, _ := os.ReadDir(temp); len(left) > 0 {
				t.Errorf("%v is left", left)
			}
			logged("unknown")(m, result{})
		})
	}
}
