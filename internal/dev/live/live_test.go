package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/sandbox"
	"github.com/safegh/safegh/internal/dev/scenario"
)

const scratchRepo = "acme/gadgets"

func TestMain(m *testing.M) { scenario.Main(m) }

var program = sync.OnceValues(func() (string, error) { return sandbox.BuildProgram(scenario.BinDir, "internal/dev/live") })

func newMachine(t *testing.T) *scenario.Machine {
	m := scenario.NewMachine(t)
	_, err := program()
	scenario.Check(t, err)
	m.GitHub.PlayConsequences(scratchRepo)
	m.GitHub.Author("octocat")
	return m
}

// live returns the line that runs the program with no pauses. Later arguments override these.
func live(args string) string {
	return `exec live -safegh "$(command -v safegh)" -pace 0 -patience 0 -repo ` + scratchRepo + " " + args
}

func expectRun(t *testing.T, r scenario.Result, code int, texts ...string) {
	t.Helper()
	if r.Code != code {
		t.Errorf("want exit %d, got %s", code, r)
	}
	scenario.ExpectText(t, r.Stdout+r.Stderr, texts...)
}

// expectClean checks that the repository has only what it began with, and what is closed.
func expectClean(m *scenario.Machine) {
	m.T.Helper()
	repo := m.GitHub.Repo(scratchRepo)
	for list, want := range map[string]int{"refs": 1, "labels": 0, "rulesets": 0, "branchProtectionRules": 0} {
		if got := len(repo.List(list)); got != want {
			m.T.Errorf("%d %s are left, want %d", got, list, want)
		}
	}
	for _, n := range slices.Concat(repo.List("issues"), repo.List("pullRequests")) {
		wasThere := n == m.GitHub.Issue(scratchRepo, 1)
		if isOpen := n.Get("state") == "OPEN"; isOpen != wasThere {
			m.T.Errorf("%q is %s", n.Get("title"), n.Get("state"))
		}
		for _, review := range n.List("reviews") {
			if review.Get("state") == "PENDING" {
				m.T.Errorf("%q has a draft review", n.Get("title"))
			}
		}
	}
	if left, _ := filepath.Glob(filepath.Join(m.TempDir, "safegh-live-*")); left != nil {
		m.T.Errorf("%s is left", left)
	}
}

var mention = regexp.MustCompile(`@\w`)

func TestTheWholeDay(t *testing.T) {
	m := newMachine(t)
	m.Policy("This is the user's policy, and would refuse every write if it were read.")
	const listHome = `cd && find . -type f -exec cksum {} + | sort`
	home := m.Must(listHome)
	main := m.GitHub.Repo(scratchRepo).Get("defaultBranchRef").(*fakegithub.Node)
	tip := main.Get("target")

	r := m.AtTerminal(live(""), "y\n")
	t.Logf("%d writes", len(m.GitHub.Writes()))
	expectRun(t, r, 0, "writes to github.com/acme/gadgets", " 0 not held", "Cleaned up.", whatStays)
	for _, a := range assumptions() {
		if a.check != nil {
			scenario.ExpectText(t, r.Stdout, "\nheld       "+a.name+": ")
		} else {
			scenario.ExpectText(t, r.Stdout, "\nnot tried  "+a.name+": ", a.needs)
		}
	}
	for _, w := range m.GitHub.Writes() {
		if !slices.Equal(w.Repos, []string{scratchRepo}) {
			t.Errorf("%s %s %s went to %v", w.Method, w.Path, w.Mutation, w.Repos)
		}
		if mention.MatchString(w.Body) {
			t.Errorf("a write mentions somebody: %s", w.Body)
		}
	}
	expectClean(m)
	if main.Get("target") != tip {
		t.Error("the default branch has moved")
	}
	if after := m.Must(listHome); after != home {
		t.Errorf("the home folder had\n%s\nand has\n%s", home, after)
	}
}

func TestNothingIsSentWithoutAYes(t *testing.T) {
	m := newMachine(t)
	for _, c := range []struct{ line, typed, says string }{
		{line: live(""), typed: "n\n", says: "nothing was sent"},
		{line: live(""), typed: "\n", says: "nothing was sent"},
		{line: live(""), typed: "\x04", says: "nothing was sent"},
		{line: live(""), typed: "yes, but not there\n", says: "nothing was sent"},
		{line: "echo y | " + live(""), says: "needs a terminal"},
		{line: live("-repo ''"), typed: "y\n", says: "make test-live REPO=owner/scratch"},
		{line: live("-repo acme"), typed: "y\n", says: "is not OWNER/REPO"},
		{line: live("-repo 'acme/*'"), typed: "y\n", says: "is not OWNER/REPO"},
		{line: live("-repo acme/.."), typed: "y\n", says: "is not OWNER/REPO"},
		{line: live("-repo 'acme/two words'"), typed: "y\n", says: "is not OWNER/REPO"},
		{line: live("-only nonesuch"), typed: "y\n", says: "no assumption's name matches"},
	} {
		expectRun(t, m.AtTerminal(c.line, c.typed), exitUsage, c.says)
	}
	if sent := m.GitHub.Requests(); len(sent) > 0 {
		t.Errorf("%d requests were sent", len(sent))
	}
}

func TestAnUnfitRepositoryIsNotWritten(t *testing.T) {
	m := newMachine(t)
	m.GitHub.Repo(scratchRepo).Get("defaultBranchRef").(*fakegithub.Node).Set("target", nil)
	for name, says := range map[string]string{
		"acme/moved":       "has moved to stranger/moved",
		"stranger/widgets": "cannot push",
		"acme/nonesuch":    "Not Found",
		scratchRepo:        "is empty",
	} {
		expectRun(t, m.AtTerminal(live("-repo "+name), "y\n"), exitFailed, says, "Nothing was written.")
	}
	if arrived := m.Arrived(); len(arrived) > 0 {
		t.Errorf("%v arrived", arrived)
	}
}

func TestFindings(t *testing.T) {
	for _, c := range []struct {
		name, only string
		flags      string
		fault      fakegithub.Fault
		setup      func(*scenario.Machine)
		code       int
		says       []string
	}{
		{
			name: "legacy IDs find nothing", only: "legacy-repository|letter-case",
			fault: fakegithub.Fault{Query: "nodes(ids", Status: 200, Body: `{"data":{"nodes":[null,{"id":"R_1"}]}}`},
			code:  exitFailed, says: scenario.Says("not held   legacy-repository", "1 held, 1 not held, 0 not tried"),
		},
		{
			name: "closing again keeps the reason", only: "undo-reason",
			fault: fakegithub.Fault{Query: "closeIssue", Status: 200, Body: `{"data":{}}`},
			code:  exitFailed, says: scenario.Says("not held   undo-reason"),
		},
		{
			name: "the merge state never comes", only: "merge-state",
			fault: fakegithub.Fault{Query: "mergeStateStatus", Times: fakegithub.Always, Status: 200, Body: unknownMergeState},
			code:  exitFailed, says: scenario.Says("not held   merge-state", "After 0s"),
		},
		{
			name: "the merge state comes late", only: "merge-state", flags: "-patience 1m",
			fault: fakegithub.Fault{Query: "mergeStateStatus", Times: 3, Status: 200, Body: unknownMergeState},
			says:  scenario.Says("1 held, 0 not held"),
		},
		{
			name: "a refusal for want of an answer", only: "broken-stack",
			fault: fakegithub.Fault{Query: "baseRefName", Times: fakegithub.Always, GraphQLError: "FORBIDDEN"},
			code:  exitFailed, says: scenario.Says("not held   broken-stack"),
		},
		{
			name: "a free private repository", only: "ruleset|stray-mention",
			setup: func(m *scenario.Machine) { m.GitHub.Repo(scratchRepo).Set("isPrivate", true) },
			fault: fakegithub.Fault{Path: "/rulesets", Times: fakegithub.Always, Status: 403, Body: `{"message":"Upgrade to GitHub Pro"}`},
			says:  scenario.Says("0 held, 0 not held, 2 not tried", "Upgrade to GitHub Pro", "needs a public repository"),
		},
		{
			name: "an agent's terminal", only: "held-merge",
			setup: func(m *scenario.Machine) { m.Setenv("CODEX_THREAD_ID", "1") },
			fault: fakegithub.Fault{Query: "mergePullRequest"},
			says:  scenario.Says("0 held, 0 not held, 1 not tried", "an agent may not approve"),
		},
		{
			name: "a pull request lands and its answer is lost", only: "^inline|^reply",
			fault: fakegithub.Fault{Method: "POST", Path: "/pulls", After: true, Status: 502},
			code:  exitFailed, says: scenario.Says("0 held, 0 not held, 2 not tried", "A step failed", "Cleaned up."),
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := newMachine(t)
			if c.setup != nil {
				c.setup(m)
			}
			m.GitHub.Inject(c.fault)
			expectRun(t, m.AtTerminal(live(c.flags+" -only '"+c.only+"'"), "y\n"), c.code, c.says...)
			expectClean(m)
		})
	}
}

const unknownMergeState = `{"data":{"node":{"mergeStateStatus":"UNKNOWN"}}}`

func TestAGitHubThatBehavesOtherwise(t *testing.T) {
	m := scenario.NewMachine(t) // whose fake links no issue by a keyword, and closes no pull request with its base
	_, err := program()
	scenario.Check(t, err)
	r := m.AtTerminal(live("-only 'closing-keyword|broken-stack'"), "y\n")
	expectRun(t, r, exitFailed, "0 held, 2 not held", `.state of #5 is "OPEN", and not "CLOSED"`, `is "[]", and not "[3]"`)
	expectClean(m)
}

func TestWhatCannotBeRemovedIsNamed(t *testing.T) {
	m := newMachine(t)
	m.GitHub.Inject(fakegithub.Fault{Method: "DELETE", Path: "/git/refs", Status: 500})
	r := m.AtTerminal(live("-only author-association"), "y\n")
	expectRun(t, r, exitFailed, "1 held", "Left for you: delete the branch safegh-live-", "!Cleaned up.")
}

func TestCtrlCCleansUp(t *testing.T) {
	m := newMachine(t)
	// The run would wait for an hour in the second check, with a branch and a pull request made.
	m.GitHub.Inject(fakegithub.Fault{Query: "mergeStateStatus", Times: fakegithub.Always, Status: 200, Body: unknownMergeState})
	cmd := m.Bash(live("-patience 1h -only 'legacy-review|merge-state|undo-edit'"))
	terminal := startAtTerminal(t, cmd)
	output := bufio.NewReader(terminal)
	for line := ""; !strings.Contains(line, "legacy-review"); {
		var err error
		line, err = output.ReadString('\n')
		scenario.Check(t, err)
	}
	_, err := terminal.WriteString("\x03")
	scenario.Check(t, err)
	rest, _ := io.ReadAll(output)
	_ = cmd.Wait()

	r := scenario.Result{Stdout: string(rest), Code: cmd.ProcessState.ExitCode()}
	expectRun(t, r, exitInterrupted, "1 held, 0 not held, 2 not tried", "The run was interrupted.", "Cleaned up.")
	expectClean(m)
}

func startAtTerminal(t *testing.T, cmd *exec.Cmd) *os.File {
	terminal, err := pty.Start(cmd)
	scenario.Check(t, err)
	t.Cleanup(func() { _ = terminal.Close() })
	_, err = terminal.WriteString("y\n")
	scenario.Check(t, err)
	return terminal
}
