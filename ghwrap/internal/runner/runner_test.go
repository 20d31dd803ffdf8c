package runner_test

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
	"github.com/safegh/safegh/internal/dev/scenario"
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
					results  [2]scenario.Result
					writes   [2][]string
					requests [2]int
				)
				for i, program := range []string{"gh", "safegh"} {
					m := scenario.NewSerialMachine(t)
					m.OnHost(host)
					m.Must("echo 'aliases: {mine: issue list --author @me}' >>~/.config/gh/config.yml")
					results[i] = m.Run(program + " " + line)
					results[i].Stdout = timestamp.ReplaceAllString(results[i].Stdout, "TIME")
					writes[i], requests[i] = slices.Sorted(slices.Values(m.Arrived())), len(m.GitHub.Requests())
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

func aliases(m *scenario.Machine) {
	m.Must(`echo 'aliases: {sh: "!touch ran", "issue sh": "!touch ran", tok: auth $1, hop: sh, answer: pr reply}' >>~/.config/gh/config.yml`)
}

func TestLocalCommands(t *testing.T) {
	var scenarios []scenario.Case
	for _, args := range []string{
		"auth token", "auth git-credential get", "auth status --show-token", "auth status -at", "auth status --json hosts --jq env",
		"auth login", "-h github.com auth token", "config get oauth_token -h github.com", "config set editor touch", "alias set x '!touch ran'",
		"ext install a/b", "extension upgrade --all", "copilot", "cs ssh", "codespace -c one ssh", "sh", "issue sh", "hop", "tok token",
		"repo clone acme/widgets -- --upload-pack='touch ran'", "repo clone acme/widgets -- dir --depth 1 -c core.pager=x",
		"gist clone abc -- -utouch", "repo fork stranger/widgets --clone -- --template=x",
		"api markdown -F text=@$HOME/.config/gh/hosts.yml", "gist create ~/.config/gh/hosts.yml",
	} {
		scenarios = append(scenarios, scenario.Case{
			Setup: aliases, Line: "IFS=; safegh " + args + "; s=$?; [ ! -e ran ] && exit $s", Rule: "local-command",
		})
	}
	starter := func(m *scenario.Machine) { m.Write("~/start", "#!/bin/sh\ntouch ran\n") }
	scenario.Run(t, append(scenarios, []scenario.Case{
		{Line: "safegh auth status", Says: scenario.Says("mona")},
		{Line: "safegh auth login --help", Says: scenario.Says("USAGE")},
		{Line: "safegh search issues -- crash -label:bug", Omits: scenario.Says("refused")},
		{Line: "safegh repo clone acme/widgets -- --depth=1 --branch main --single-branch", Code: 1, Says: scenario.Says("transport 'https' not allowed")},
		{Setup: aliases, Line: "safegh answer --match 'nil deref' --body Guarded", Writes: "addPullRequestReviewThreadReply"},
		{Setup: starter, Line: `GH_PAGER="'$HOME/start'" GH_FORCE_TTY=1 NO_COLOR=1 safegh api user && [ ! -e ran ]`, Says: scenario.Says("mona")},
		{Setup: starter, Line: `GH_BROWSER="'$HOME/start'" safegh pr view 7 --web && [ ! -e ran ]`, Says: scenario.Says("https://github.com/acme/widgets/pull/7")},
		{
			Setup: starter,
			Line:  `GH_EDITOR="'$HOME/start'" safegh gist edit $(gh api gists --jq '.[0].id'); [ ! -e ran ]`,
			Says:  scenario.Says("no editor is started"),
		},
	}...))
}

func TestTokens(t *testing.T) {
	loggedOut := func(m *scenario.Machine) { scenario.Check(m.T, m.Login(fakegithub.Host, "")) }
	// This gh answers for a keyring, which a sandbox has none of.
	keyring := func(m *scenario.Machine) {
		m.Write("~/.config/gh/hosts.yml", "github.com:\n  user: mona\n")
		m.Write("~/bin/gh", "#!/bin/sh\n[ \"$3\" = --secure-storage ] && exec echo "+fakegithub.Token+"\nexec '"+m.GH+"' \"$@\"\n")
		scenario.Extension(`"$GH_PATH" api user --jq .login`)(m)
	}
	const credential = `printf 'protocol=https\nhost=%s\n\n' $1 | "$GH_PATH" auth git-credential get | cut -c1-22; echo "$GH_PATH" >helper`
	scenario.Run(t, []scenario.Case{
		{
			Name:  "the environment",
			Setup: loggedOut,
			Line:  "export GH_TOKEN=" + fakegithub.Token + "; COPY=$GH_TOKEN safegh api user --jq env",
			Says:  scenario.Says(`"GH_TELEMETRY":"0"`),
			Omits: scenario.Says("GH_TOKEN"),
			Then:  scenario.Authorized("api.github.com"),
		},
		{
			Name:  "the dummy",
			Setup: scenario.Extension(`"$GH_PATH" auth token`),
			Line:  `[ "$(safegh try)" = "$(safegh try)" ] && safegh try`,
			Says:  scenario.Says("gho_"),
		},
		{Name: "gh's cache", Line: "safegh api user --cache 1h && safegh api user --cache 1h", Requests: 1},
		{
			Name:   "a keyring",
			Setup:  keyring,
			Line:   "export PATH=~/bin:$PATH; safegh try && " + scenario.Comment + " && safegh pr reply --line 42 -b Guarded",
			Says:   scenario.Says("mona"),
			Writes: "addComment addPullRequestReviewThreadReply",
		},
		{Name: "a download", Line: "safegh release download v1.0.0", Then: scenario.Authorized("api.github.com")},
		{
			Name:  "the dummy for another host",
			Setup: scenario.Extension(`"$GH_PATH" api https://example.com/ -H "Authorization: token $("$GH_PATH" auth token)"; true`),
			Line:  "safegh try",
			Then:  scenario.Authorized(),
		},
		{
			Name:  "Copilot's API",
			Setup: scenario.Extension(`"$GH_PATH" api https://api.githubcopilot.com/agents -H "Authorization: Bearer $("$GH_PATH" auth token)"; true`),
			Line:  "safegh try",
			Then:  scenario.Authorized("api.githubcopilot.com"),
		},
		{Name: "the user's own header", Line: "safegh api user -H 'Authorization: token " + fakegithub.ProjectToken + "'", Then: scenario.Authorized()},
		{
			Name:  "git's credential",
			Setup: scenario.Extension(credential),
			Line:  "safegh try github.com && ! $(cat helper) auth git-credential get </dev/null",
			Says:  scenario.Says("password=" + fakegithub.Token[:13]),
		},
		{Name: "git's credential for another host", Setup: scenario.Extension(credential), Line: "safegh try example.com", Omits: scenario.Says("password")},
		{
			Name:   "an Enterprise token, by GH_HOST",
			Host:   fakegithub.EnterpriseHost,
			Before: "rm ~/.config/gh/hosts.yml",
			Line:   "GH_HOST=ghes.example.com GH_ENTERPRISE_TOKEN=" + fakegithub.Token + " " + scenario.Comment,
			Writes: "addComment",
		},
		{
			Name:   "an Enterprise token, by -R",
			Host:   fakegithub.EnterpriseHost,
			Before: "rm ~/.config/gh/hosts.yml",
			Line:   "GH_ENTERPRISE_TOKEN=" + fakegithub.Token + " " + scenario.Comment + " -R ghes.example.com/acme/widgets",
			Writes: "addComment",
		},
		{
			Name: "an Enterprise token, for any host",
			Line: "GH_ENTERPRISE_TOKEN=" + fakegithub.Token + " safegh api user --hostname example.com || true",
			Then: scenario.Authorized(),
		},
		{
			Name: "the default host stays",
			Host: fakegithub.EnterpriseHost,
			Line: "GH_TOKEN=" + fakegithub.ProjectToken + " safegh api user",
			Then: scenario.Authorized(fakegithub.EnterpriseHost),
		},
		{
			Name:  "an extension's write",
			Setup: scenario.Extension(`gh pr comment 7 -R stranger/widgets --body Thanks; true`),
			Line:  "safegh try",
			Rule:  "foreign-owner",
		},
	})
}

func TestMissingParts(t *testing.T) {
	const reply = "safegh pr reply 7 --line 42 --body Guarded"
	var scenarios []scenario.Case
	for _, line := range []string{scenario.Comment, reply} {
		scenarios = append(scenarios,
			scenario.Case{Name: "no login", Before: "rm ~/.config/gh/hosts.yml", Line: line, Code: 4, Says: scenario.Says("gh auth login")},
			scenario.Case{
				Name:  "no network",
				Setup: func(m *scenario.Machine) { m.GitHub.Close() },
				Line:  line,
				Code:  1,
				Says:  scenario.Says("cannot reach api.github.com"),
			},
			scenario.Case{
				Name:   "rate limit",
				Faults: scenario.Faults(fakegithub.Fault{RateLimit: fakegithub.Primary, Times: fakegithub.Always}),
				Line:   line,
				Code:   1,
				Says:   scenario.Says("rate limit"),
			})
	}
	scenario.Run(t, append(scenarios, []scenario.Case{
		{Name: "no gh", Line: "PATH=" + scenario.BinDir + " " + scenario.Comment, Code: 1, Says: scenario.Says("gh (the GitHub CLI")},
		{Name: "a revoked token", Token: "gho_revoked", Line: reply, Code: 4, Says: scenario.Says("401")},
		{Name: "a broken gh configuration", Before: "echo '[' >~/.config/gh/config.yml", Line: scenario.Comment, Code: 1, Says: scenario.Says("config.yml")},
		{Name: "no temporary folder", Line: "TMPDIR=/nonexistent " + scenario.Comment, Writes: "addComment"},
		{
			Name:   "a bare repository",
			Line:   "git init -q --bare ../bare && cd ../bare && git remote add origin https://github.com/acme/widgets && " + scenario.Comment,
			Writes: "addComment",
		},
		{Name: "a long temporary folder", Line: `export TMPDIR="$TMPDIR/$(printf 'x%.0s' {1..150})"; mkdir "$TMPDIR"; ` + scenario.Comment, Writes: "addComment"},
	}...))
}

func TestAsGh(t *testing.T) {
	const link = `mkdir ~/bin && ln -s "$(command -v safegh)" ~/bin/gh && PATH=~/bin:$PATH && `
	scenario.Run(t, []scenario.Case{
		{Line: link + "gh pr comment 7 --body Thanks -R stranger/widgets", Rule: "foreign-owner"},
		{Line: link + "gh repo fork stranger/template --clone -- --recurse-submodules", Rule: "unknown-target"},
		{Line: link + "gh pr comment 7 --body Thanks >/dev/null", Writes: "addComment", Then: scenario.Logged("warned sent")},
		{
			Line: link + "gh config set editor vi && gh auth token | cut -c1-9 && grep editor ~/.config/gh/config.yml",
			Says: scenario.Says(fakegithub.Token[:9], "editor: vi"),
		},
		{Line: link + "gh sh && [ -e ran ]", Setup: aliases},
		{Line: link + scenario.Comment, Writes: "addComment", Requests: 3},
	})
}

func TestHelpAndCompletion(t *testing.T) {
	scenario.Run(t, []scenario.Case{
		{Line: "safegh", Says: scenario.Says("pr reply:", "grant:", "CORE COMMANDS")},
		{Line: "safegh pr --help", Says: scenario.Says("checkout:", "reply:")},
		{Line: "safegh help pr reply", Says: scenario.Says("--match")},
		{Line: "safegh pr create --help", Says: scenario.Says("--fill"), Omits: scenario.Says("SAFEGH")},
		{Line: "safegh pr replay 7", Code: 1, Says: scenario.Says("unknown command", "Did you mean this? safegh pr reply")},
		{Line: "safegh pr -R acme/widgets thread", Code: 1, Says: scenario.Says("Did you mean this? safegh pr threads")},
		{Line: "safegh pr comment 7 --body Rebased. --dry-run", Code: 1, Says: scenario.Says("unknown flag", "safegh --dry-run pr ...")},
		{Line: "safegh api -X DELETE repos/acme/widgets/labels/bug --dry-run", Code: 1, Says: scenario.Says("safegh --dry-run api ...")},
		{Line: "safegh pr create --dry-run", Code: 1, Omits: scenario.Says("goes before")},
		{Line: "safegh pr edit --bogus", Code: 1, Omits: scenario.Says("Did you mean")},
		{Line: "safegh pr ready --bogus", Code: 1, Omits: scenario.Says("Did you mean")},
		{Line: "safegh issue reply", Code: 1, Omits: scenario.Says("safegh pr")},
		{Before: "gh alias set 'pr thread' 'pr view 999'", Line: "safegh pr thread", Code: 1, Omits: scenario.Says("Did you mean")},
		{Line: "safegh __complete ''", Says: scenario.Says("grant\t", "issue\t", ":4")},
		{Line: "safegh __complete pr re", Says: scenario.Says("reply\t", "review\t"), Omits: scenario.Says("grant")},
		{Line: "safegh __complete --dry-run pr reply --ma", Says: scenario.Says("--match")},
		{Line: "safegh __complete pr create --fi", Says: scenario.Says("--fill")},
		{Line: `eval "$(safegh completion -s bash)" && complete -p safegh`, Says: scenario.Says("__start_safegh")},
	})
}

func TestInterrupt(t *testing.T) {
	for _, sig := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(sig.String(), func(t *testing.T) {
			m := scenario.NewMachine(t)
			temp, err := os.MkdirTemp("/tmp", "t") // short enough that safegh uses it
			scenario.Check(t, err)
			defer os.RemoveAll(temp)
			m.Setenv("TMPDIR", temp)
			m.GitHub.Inject(fakegithub.Fault{Query: "addComment", Hang: true})
			cmd := m.Bash("exec " + scenario.Comment + " >out 2>&1")
			scenario.Check(t, cmd.Start())
			for deadline := time.Now().Add(time.Minute); len(m.GitHub.Requests()) < 3 && time.Now().Before(deadline); {
				time.Sleep(10 * time.Millisecond)
			}
			if sockets, _ := filepath.Glob(temp + "/*/gate.sock"); len(sockets) != 1 {
				t.Errorf("the gate's sockets are %v", sockets)
			}
			scenario.Check(t, cmd.Process.Signal(sig))
			_ = cmd.Wait()

			if got := cmd.ProcessState.Sys().(syscall.WaitStatus).Signal(); got != sig {
				t.Errorf("safegh ended with %v", cmd.ProcessState)
			}
			if left, _ := os.ReadDir(temp); len(left) > 0 {
				t.Errorf("%v is left", left)
			}
			scenario.Logged("unknown")(m, scenario.Result{})
		})
	}
}
