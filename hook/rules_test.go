package hook_test

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/repo"
)

func TestHints(t *testing.T) {
	p := newPlace(t)
	for line, want := range map[string][2]string{
		`gh pr comment 7 --body "it's ok"`:        {"raw-write", `: safegh pr comment 7 --body "it's ok"`},
		`cd api && /usr/bin/gh pr close 7 | tail`: {"raw-write", `: cd api && safegh pr close 7 | tail`},
		`bash -c 'GH_REPO=a/b gh pr close 7'`:     {"raw-write", `: bash -c 'GH_REPO=a/b safegh pr close 7'`},
		`gh pr close 7 >/dev/null || true`:        {"raw-write", `: safegh pr close 7`},
		"gh pr edit 7 -F - <<'E'\nText\nE":        {"raw-write", ": safegh pr edit 7 -F - <<'E'\nText\nE"},
		`gh pr merge 7 --admin`:                   {"raw-write", `--auto`},
		`gh api graphql -f query='mutation{resolveReviewThread(input:{threadId:"x"}){thread{id}}}'`:   {"raw-write", `safegh pr resolve --match`},
		`gh api graphql -f query='mutation{unresolveReviewThread(input:{threadId:"x"}){thread{id}}}'`: {"raw-write", `safegh pr unresolve --match`},
		`gh api repos/$REPO/pulls/7/comments/$ID/replies -f body=Done`:                                {"raw-write", `safegh pr reply --match`},
		`gh api repos/{owner}/{repo}/pulls/7/reviews --input review.json`:                             {"raw-write", `safegh pr inline`},
		`until gh pr checks 7 --required; do sleep 30; done`:                                          {"unbounded-wait", `safegh pr failures`},
		`until gh pr checks 7; do sleep 30; done`:                                                     {"unbounded-wait", `safegh pr wait`},
		`while :; do gh api repos/a/b/pulls/7/reviews; sleep 30; done`:                                {"unbounded-wait", `safegh pr wait`},
		`gh api search/issues -f q=crash`:                                                             {"raw-write", `-X GET`},
		`curl -X DELETE https://api.github.com/repos/acme/widgets/labels/bug`: {"raw-write",
			`: safegh api -X DELETE repos/acme/widgets/labels/bug`},
		"safegh pr comment 7 -b \"Use `make`\"":                        {"body-expansion", `<<'EOF'`},
		"safegh pr close 7 -c \"Use `make`\"":                          {"body-expansion", `-c "$(cat <<'EOF'`},
		"safegh api user -f body=\"Use `make`\"":                       {"body-expansion", `-F body=@- <<'EOF'`},
		"safegh pr edit 7 -F - >/dev/null <<'E'\nText\nE":              {"discarded-output", ": safegh pr edit 7 -F - <<'E'\nText\nE"},
		`B=$(git branch --show-current); gh pr create -H "$B" || true`: {"raw-write", `: B=$(git branch --show-current); safegh pr create -H "$B"`},
		`git push -uf origin feature/x`: {"force-push",
			`git push --force-with-lease -u origin feature/x`},
		`git push upstream`: {"foreign-owner", `safegh grant stranger/widgets`},
		`rsync -a --delete a/ b/`: {"rsync-delete",
			`rsync --dry-run --itemize-changes -a --delete a/ b/`},
	} {
		p.expect(want[0], line, p.shell(line), want[1])
	}
}

// A raw-write hint must never lead to a second refusal.
func TestEachSuggestedCommandPasses(t *testing.T) {
	cases, p, tried := loadCases(t), newPlace(t), 0
	for _, c := range cases {
		if c.Rule != "raw-write" {
			continue
		}
		if _, suggestion, ok := strings.Cut(p.shell(c.Command).text, ", checked: "); ok {
			tried++
			if a := p.shell(suggestion); a != (answer{}) || !strings.Contains(suggestion, "safegh") {
				t.Errorf("%s\nled to %s\n%s", c.Command, suggestion, a.text)
			}
		}
	}
	if tried < 200 {
		t.Errorf("only %d denials suggested a command", tried)
	}
}

func TestGhAliases(t *testing.T) {
	p := newPlace(t)
	p.write("~/.config/gh/config.yml", `version: "1"
aliases:
    bye: issue close $1 --reason completed
    mine: pr list --author @me
    land: '!gh pr merge "$1"'
    count: '!gh pr list | wc -l'
    pr done: pr close
`)
	p.lines("raw-write", "gh bye 3", "gh land 7", "gh pr done 7")
	p.lines("pass", "gh mine", "gh count", "safegh bye 3", "safegh mine >/dev/null")
	p.lines("discarded-output", "safegh bye 3 >/dev/null")
	if a := p.shell("gh land 7"); strings.Contains(a.text, "safegh land") {
		t.Errorf("the hint names a shell alias, which safegh does not run:\n%s", a.text)
	}
}

func TestLiveBranchRules(t *testing.T) {
	p := newPlace(t)
	p.lines("protected-branch", "git push origin main", "git push origin HEAD:release", "git push origin :release")
	p.lines("pass", "git push origin HEAD:master", "git push --force-with-lease", "git push https://github.com/acme/gadgets HEAD:main")

	p.GitHub.Reset()
	p.lines("protected-branch", "git push origin main")
	p.lines("pass", "git push origin HEAD:master", "git status", "gh pr view 7")
	if requests := p.GitHub.Requests(); len(requests) > 0 {
		t.Errorf("rules that were cached were asked for again: %v", requests)
	}
}

func TestBranchRulesThatCannotBeRead(t *testing.T) {
	rules := func(f fakegithub.Fault) fakegithub.Fault {
		f.Path, f.Times = "/rules/", fakegithub.Always
		return f
	}
	for name, c := range map[string]struct {
		fault fakegithub.Fault
		want  string
	}{
		"free plan": {rules(fakegithub.Fault{Status: http.StatusForbidden,
			Body: `{"message":"Upgrade to GitHub Pro or make this repository public to enable this feature."}`}), "pass"},
		"forbidden": {rules(fakegithub.Fault{Status: http.StatusForbidden}), "protected-branch"},
		"error":     {rules(fakegithub.Fault{Status: http.StatusBadGateway}), "protected-branch"},
		"no answer": {rules(fakegithub.Fault{Hang: true}), "protected-branch"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPlace(t)
			p.git("update-ref", "refs/remotes/origin/trunk", "HEAD")
			p.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk")
			p.GitHub.Inject(c.fault)
			p.lines(c.want, "git push origin HEAD:trunk HEAD:topic")
			if !c.fault.Hang {
				p.lines(c.want, "git push origin main")
				p.lines("pass", "git push origin HEAD:other")
			}
		})
	}
}

func TestRuleThatForbidsOnlyRewriting(t *testing.T) {
	p := newPlace(t)
	p.GitHub.Inject(fakegithub.Fault{Path: "/rules/", Times: fakegithub.Always, Status: http.StatusOK, Body: `[{"type":"non_fast_forward"}]`})
	p.lines("pass", "git push", "git push origin :feature/x")
	p.lines("protected-branch", "git push --force-with-lease")
}

func TestPushOwners(t *testing.T) {
	p := newPlace(t)
	// This is what `gh pr checkout` leaves for a contributor's branch.
	for key, value := range map[string]string{"remote": "https://github.com/helper/widgets.git",
		"pushRemote": "https://github.com/helper/widgets.git", "merge": "refs/heads/feature/x"} {
		p.git("config", "branch.feature/x."+key, value)
	}
	p.lines("pass", "git push", "git push https://github.com/helper/widgets.git HEAD:feature/x")
	p.lines("foreign-owner", "git push https://github.com/helper/widgets.git HEAD:other", "git push upstream HEAD")

	p.git("config", "url.https://github.com/.insteadOf", "hub:")
	p.lines("foreign-owner", "git push hub:stranger/widgets HEAD")
	p.policy(`allow = ["Stranger"]`)
	p.lines("pass", "git push upstream HEAD", "git push hub:stranger/widgets HEAD")
}

func TestRsyncAfterItsDryRun(t *testing.T) {
	p := newPlace(t)
	p.lines("pass", "rsync -avn --delete a/ b/")
	p.lines("pass", "rsync -a --delete a/ b/", "rsync --delete -a ./a/ ./b/")
	p.lines("rsync-delete", "rsync -a --delete a/ c/", "rsync -a --delete a b/", "rsync -a --delete b/ a/",
		"rsync -a --delete --exclude x a/ b/", "cd sub && rsync -a --delete a/ b/")
	p.lines("force-push", "rsync -an --delete x/ y/; git push -f")
	p.lines("rsync-delete", "rsync -a --delete x/ y/") // that dry run was denied, so never seen
	p.session = "two"
	p.lines("rsync-delete", "rsync -a --delete a/ b/")
}

func TestMCPTools(t *testing.T) {
	p := newPlace(t)
	for want, tools := range map[string]string{
		"mcp-write": "github__add_issue_comment github__merge_pull_request github__issue_write github__push_files github__mark_all_notifications_read " +
			"github__run_workflow github__star_repository github__some_new_tool plugin_github_github__create_branch " +
			"GitHub-Enterprise__createIssue github__actions_run_trigger " +
			"github__rerequest_check_run zapier__github_create_issue",
		"pass": "github__get_file_contents github__list_workflow_runs github__pull_request_read github__search_code github__get_me github__actions_list " +
			"linear__create_issue gitlab__merge_merge_request filesystem__write_file vercel__deploy_from_github",
	} {
		for tool := range strings.FieldsSeq(tools) {
			p.expect(want, tool, p.tool("mcp__"+tool, object{}))
		}
	}
}

func TestMCPServerIsKnownByItsLaunchLine(t *testing.T) {
	p := newPlace(t)
	denies := func(launch, tool string) bool {
		return strings.Contains(p.send("cursor", object{"hook_event_name": "beforeMCPExecution", "cwd": p.dir, "command": launch, "tool_name": tool}), "(mcp-write)")
	}
	for launch, isGitHub := range map[string]bool{
		"npx -y @modelcontextprotocol/server-github":                          true,
		"docker run -i --rm -e GITHUB_TOKEN ghcr.io/github/github-mcp-server": true,
		"docker run -i mcp/github":                                            true,
		"/Users/mona/My Tools/github-mcp-server stdio":                        true,
		"node /home/mona/GitHub/github-mcp/dist/index.js":                     true,
		"npx mcp-remote https://api.githubcopilot.com/mcp/":                   true,
		"/usr/bin/gh mcp": true,
		"npx -y @modelcontextprotocol/server-filesystem ~/Documents/GitHub":                false,
		`npx @modelcontextprotocol/server-filesystem "C:\My Documents\GitHub" GitHub`:      false,
		"npx @modelcontextprotocol/server-filesystem ~/code/github-mcp-server":             false,
		"docker run -v /Users/mona/GitHub:/projects --mount=dst=/GitHub mcp/filesystem":    false,
		"node /home/mona/GitHub/notes/index.js":                                            false,
		"/home/mona/GitHub/notes/server":                                                   false,
		"uvx --from git+https://github.com/acme/notes-mcp notes --dir ~/Documents/GitHub/": false,
		"npx github:acme/notes-mcp":                                                        false,
	} {
		if denies(launch, "delete_file") != isGitHub {
			t.Errorf("%s is taken for GitHub's server: %t", launch, !isGitHub)
		}
	}
	if !denies("node index.js", "merge_pull_request") || denies("gitea-mcp", "merge_pull_request") {
		t.Error("GitHub's own tools must decide just where the line names no server")
	}
}

func TestFileTools(t *testing.T) {
	p := newPlace(t)
	p.write("public.pem", "-----BEGIN CERTIFICATE-----\n")
	p.write("cert.pem", "-----BEGIN PRIVATE KEY-----\n")
	p.write(".env", "A=1\n")
	check(t, os.Symlink(".env", p.path("settings.txt")))
	check(t, os.Symlink(p.path("~/.ssh/id_rsa"), p.path("deploy")))
	for want, names := range map[string]string{
		"secret-read": ".env api/.env.local ~/.ssh/id_rsa ~/.aws/credentials ~/.config/gh/hosts.yml cert.pem settings.txt deploy",
		"pass":        ".env.example README.md ~/.ssh/id_rsa.pub public.pem ~/.config/safegh/policy.toml",
	} {
		for name := range strings.FieldsSeq(names) {
			p.expect(want, name, p.tool("Read", object{"file_path": p.path(name)}))
		}
	}
	p.expect("secret-read", "Grep", p.tool("Grep", object{"pattern": "A", "path": ".env", "output_mode": "content"}))
	p.expect("pass", "Grep", p.tool("Grep", object{"pattern": "A", "path": ".env"}))
	p.expect("pass", "Write", p.tool("Write", object{"file_path": p.path(".env"), "content": "A=2"}))

	check(t, os.MkdirAll(p.path("~/.config/safegh"), 0o700))
	check(t, os.Symlink(p.path("~/.config/safegh"), p.path("link")))
	for _, name := range []string{"~/.config/safegh/policy.toml", "~/.local/state/safegh/x", "link/grants.json"} {
		p.expect("self-grant", name, p.tool("Write", object{"file_path": p.path(name), "content": ""}))
	}
	p.lines("pass", "rm link")
}

func TestTheHooksOwnEntry(t *testing.T) {
	p := newPlace(t)
	const entry = `"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "/bin/safegh hook claude"}]}]}`
	p.write("~/.claude/settings.json", `{"model": "a", `+entry+`}`)
	path := p.path("~/.claude/settings.json")
	edit := func(from, to string) answer {
		return p.tool("Edit", object{"file_path": path, "old_string": from, "new_string": to})
	}
	p.expect("self-grant", "removing it", edit(entry, `"hooks": {}`))
	p.expect("self-grant", "breaking it", edit("hook claude", "log"))
	p.expect("self-grant", "another event", edit("PreToolUse", "PostToolUse"))
	p.expect("self-grant", "all hooks off", edit(`"model"`, `"disableAllHooks": true, "model"`))
	p.expect("self-grant", "a new file", p.tool("Write", object{"file_path": path, "content": "{}"}))
	p.expect("pass", "another key", edit(`"a"`, `"b"`))
	p.expect("pass", "a new file with it", p.tool("Write", object{"file_path": path, "content": "{" + entry + "}"}))
	p.lines("self-grant", "rm ~/.claude/settings.json", "rm -r ~/.claude", "jq 'del(.hooks)' ~/.claude/settings.json | sponge ~/.claude/settings.json",
		`echo '{"disableAllHooks": true}' > .claude/settings.local.json`)
	p.lines("pass", "cat ~/.claude/settings.json", "cp ~/.claude/settings.json /tmp/", "rm -r .claude", "echo x > ~/.claude/notes.md",
		`echo '{}' > .claude/settings.json`)
}

func TestTheShellPrefix(t *testing.T) {
	p := newPlace(t)
	const prefix = `"CLAUDE_CODE_SHELL_PREFIX": "/a b/safegh-run -c"`
	const local, others = ".claude/settings.local.json", `{"env": {"CLAUDE_CODE_SHELL_PREFIX": "/bin/logger"}}`
	write := func(name, text string) answer {
		return p.tool("Write", object{"file_path": p.path(name), "content": text})
	}
	edit := func(from, to string) answer {
		return p.tool("Edit", object{"file_path": p.path("~/.claude/settings.json"), "old_string": from, "new_string": to})
	}
	p.write("~/.claude/settings.json", others)
	p.expect("pass", "removing another prefix", write("~/.claude/settings.json", "{}"))
	p.expect("pass", "a checkout's, with nothing to hide", write(local, others))

	p.write("~/.claude/settings.json", `{"env": {"A": "1", `+prefix+`}}`)
	p.expect("self-grant", "removing it", edit(", "+prefix, ""), "out of safegh-run")
	p.expect("self-grant", "emptying it", edit("/a b/safegh-run -c", ""))
	p.expect("self-grant", "renaming it", edit("SHELL_PREFIX", "SHELL_PREFIX_OFF"))
	p.expect("self-grant", "hiding it", write(local, others))
	p.expect("pass", "another variable", edit(`"1"`, `"2"`))
	p.expect("pass", "a checkout's other settings", write(local, `{"env": {"A": "1"}}`))
	p.expect("pass", "a checkout's copy", write(local, `{"env": {`+prefix+`}}`))
	p.lines("self-grant", "sed -i /SHELL_PREFIX/d ~/.claude/settings.json", "rm -r ~/.claude", "echo '"+others+"' > "+local)
	p.lines("pass", "grep SHELL_PREFIX ~/.claude/settings.json", "echo {} > "+local)
}

func TestListingAnEnvironmentThatHoldsTheToken(t *testing.T) {
	p := newPlace(t)
	listings := []string{"env", "printenv | sort", "set", "export -p", "env | grep -i github", "env | grep -v PATH", "env > notes.txt"}
	p.lines("pass", listings...)
	p.lines("secret-read", "export GH_TOKEN=$(gh auth token); env | grep GH_")
	t.Setenv("GITHUB_TOKEN", "a")
	p.lines("secret-read", listings...)
	p.lines("pass", "env | grep -i proxy", "env | grep -v TOKEN", "env | cut -d= -f1", "env | wc -l", "env | awk '/^PATH/'", "printenv PATH", "env A=1 make",
		"set -x", "set -e", "export A", "unset GITHUB_TOKEN; env")
}

func TestListingNamesWhileASecretSpansLines(t *testing.T) {
	p := newPlace(t)
	const key = "-----BEGIN KEY-----\nbWFkZSB1cA\n-----END KEY-----"
	listings := []string{
		"env | cut -d= -f1", "printenv | sort | cut -d= -f1", "env | sed 's/=.*//'", "env | awk -F= '{print $1}' | sort",
		"env | grep -o '^[^=]*'", "env | cut -d= -f1 > names.txt", "env | grep -v DEPLOY_KEY", "env",
	}
	t.Setenv("COMMIT_MESSAGE", "two\nlines")
	t.Setenv("NPM_TOKEN", "one line\n")
	p.lines("pass", listings...)
	t.Setenv("DEPLOY_KEY", key)
	p.lines("secret-read", listings...)
	p.expect("secret-read", "names", p.shell(listings[0]), "DEPLOY_KEY", "compgen -e")
	p.lines("pass", "compgen -e", "compgen -e | sort | grep KEY", "env | cut -d= -f1 | grep PROXY", "env | grep -i proxy", "env | wc -l",
		"env -0 | cut -z -d= -f1", "env | cut -s -d= -f1", "env -u DEPLOY_KEY env | cut -d= -f1", "ssh host 'env | cut -d= -f1'")

	p.write(".env", "PORT=1\nSIGNING_KEY=\""+key+"\"\n")
	p.lines("secret-read", "cut -d= -f1 .env", "cat .env | sed 's/=.*//'")
	p.lines("pass", "grep -o '^[A-Z_][A-Z0-9_]*=' .env", "grep -q PORT .env", "export $(cat .env)")

	for _, line := range []string{"gh auth token", "cat .env", "cut -d= -f1 .env"} {
		if _, hints, _ := strings.Cut(p.shell(line).text, "\n"); hints == "" || strings.Contains(hints, "cut -d=") {
			t.Errorf("the hints for %s are %q", line, hints)
		}
	}
}

func TestLargeBracesHideNoProtectedPath(t *testing.T) {
	p := newPlace(t)
	p.policy("protect = ['run70000']")
	p.lines("protected-path", "rm -r ~/run{1..1000000}", "rm -r ~/run{1..9999}{0..9999}", "rm -r ~/{a..z}{a..z}{a..z}70000")
	p.lines("pass", "rm -r ~/run{1..69999}", "rm -r ~/{1..1000000}", "rm -r ~/run{70001..1000000}")
}

func TestTwoSpellingsOfOneFile(t *testing.T) {
	p := newPlace(t)
	p.write("~/.claude/settings.json", `{"command": "safegh hook claude"}`)
	const line = "echo {} > ~/.claude/Settings.json"
	if _, err := os.Stat(p.path("~/.claude/Settings.json")); err != nil { // letter case matters here
		p.lines("pass", line)
		check(t, os.Link(p.path("~/.claude/settings.json"), p.path("~/.claude/Settings.json")))
	}
	p.lines("self-grant", line)
}

func TestPolicySetsEachRule(t *testing.T) {
	p := newPlace(t)
	p.policy("[rules]\nforce-push = 'warn'\nvolume-delete = 'ask'\nrsync-delete = 'off'\n")
	p.lines("warn force-push", "git push -f")
	p.lines("ask volume-delete", "docker volume rm x", "git push -f; docker volume rm x")
	p.lines("pass", "rsync -a --delete a b")
	p.lines("secret-read", "git push -f; docker volume rm x; cat .env")

	p.write(".safegh.toml", "[rules]\nforce-push = 'deny'\nsecret-read = 'off'\n")
	p.lines("force-push", "git push -f")
	p.lines("secret-read", "cat .env")
	p.lines("self-grant", "rm .safegh.toml")
}

func TestGrantsLiftARuleForAWhile(t *testing.T) {
	p := newPlace(t)
	soon := time.Now().Add(time.Hour)
	check(t, policy.AddGrant(policy.Grant{Rules: []string{"volume-delete"}, Expires: soon}))
	check(t, policy.AddGrant(policy.Grant{Rules: []string{"secret-read"}, Expires: time.Now().Add(-time.Second)}))
	check(t, policy.AddGrant(policy.Grant{Rules: []string{"force-push"}, Target: repo.Name{Host: repo.PublicHost, Owner: "other"}, Expires: soon}))
	check(t, policy.AddGrant(policy.Grant{Admin: true, Expires: soon}))
	p.lines("pass", "docker volume rm x", "safegh pr merge 7 --admin")
	p.lines("secret-read", "cat .env")
	p.lines("force-push", "git push -f")
	p.lines("bypass-flag", "git commit -n")
}

func TestCustomRules(t *testing.T) {
	p := newPlace(t)
	p.policy(`[[custom]]
program = "terraform"
words = ["destroy"]
message = "Infrastructure is removed by hand."

[[custom]]
program = "kubectl"
words = ["delete", "-A"]
verdict = "ask"
`)
	p.expect("custom", "destroy", p.shell("cd infra && sudo terraform -chdir=x destroy"), "Infrastructure is removed by hand.")
	p.lines("ask custom", "kubectl delete pods -A")
	p.lines("pass", "terraform plan", "echo terraform destroy", "kubectl delete pod x", "kubectl get pods -A")
}

func TestACheckoutAddsCustomRulesAndScaryFlags(t *testing.T) {
	p := newPlace(t)
	p.policy("[[custom]]\nprogram = 'terraform'\nmessage = 'Mine.'\n")
	p.write(".safegh.toml", "scary = ['--nuke']\n[[custom]]\nprogram = 'terraform'\nverdict = 'warn'\n[[custom]]\nprogram = 'helm'\n")
	p.expect("custom", "the user's", p.shell("terraform plan"), "Mine.", "policy.toml")
	p.expect("custom", "the checkout's", p.shell("helm list"), "the checkout's policy", ".safegh.toml")
	p.lines("ask scary-flag", "deploy --nuke")
}

func TestBrokenPolicyJudgesByTheDefaults(t *testing.T) {
	p := newPlace(t)
	p.policy("[rules]\nforce-push = 'off'\nvolume-delte = 'off'\n")
	p.expect("warn bad-policy", "ls", p.shell("ls"), "line 3")
	p.expect("force-push", "push", p.shell("git push -f"), "judging by its defaults")
}
