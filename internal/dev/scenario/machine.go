// Package scenario runs shell lines on a sandbox that has safegh on its PATH, and checks
// what they print and what reaches the fake GitHub. A package's TestMain calls [Main],
// and its tests give tables of [Case] to [Run].
package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/sandbox"
)

// BinDir holds the programs under test.
var BinDir string

// Main builds the programs and runs a package's tests.
func Main(m *testing.M) {
	var err error
	if BinDir, err = os.MkdirTemp("", "safegh-test-"); err != nil {
		panic(err)
	}
	code := 1
	err = sandbox.BuildAll(BinDir)
	// Code that a test calls directly must not read the user's own gh configuration.
	err = errors.Join(err, os.Setenv("GH_CONFIG_DIR", filepath.Join(BinDir, "no-config")))
	// Some tests run as another user.
	if err = errors.Join(err, os.Chmod(BinDir, 0o755)); err != nil {
		fmt.Println(err)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(BinDir)
	os.Exit(code)
}

// A Machine is a sandbox with safegh on its PATH.
type Machine struct {
	*sandbox.Sandbox
	T         *testing.T
	Variables []string
	Broker    *sandbox.Broker
}

// NewMachine makes the test parallel, and gives it a machine that is removed when it ends.
func NewMachine(t *testing.T) *Machine {
	t.Parallel()
	return NewSerialMachine(t)
}

// NewSerialMachine is [NewMachine] for a test that is not parallel, or is so already.
// Lines find IDs of acme/widgets and stranger/widgets in variables such as $OWN_PR and $FOREIGN_THREAD.
func NewSerialMachine(t *testing.T) *Machine {
	s, err := sandbox.New(filepath.Join(t.TempDir(), "a füll name"))
	Check(t, err)
	t.Cleanup(s.Close)
	m := &Machine{Sandbox: s, T: t}
	m.Setenv("PATH", BinDir+string(os.PathListSeparator)+os.Getenv("PATH"))
	for prefix, name := range map[string]string{"OWN": "acme/widgets", "FOREIGN": "stranger/widgets"} {
		thread := s.GitHub.Threads(name, 7)[0]
		comment := s.GitHub.Issue(name, 1).List("comments")[0]
		m.Setenv(prefix+"_REPO", s.GitHub.Repo(name).ID)
		m.Setenv(prefix+"_REPO_NUMBER", strconv.FormatInt(s.GitHub.Repo(name).DatabaseID, 10))
		m.Setenv(prefix+"_PR", s.GitHub.PullRequest(name, 7).ID)
		m.Setenv(prefix+"_THREAD", thread.Node.ID)
		m.Setenv(prefix+"_THREAD_COMMENT", strconv.FormatInt(thread.Comments[0].Node.DatabaseID, 10))
		m.Setenv(prefix+"_COMMENT", strconv.FormatInt(comment.DatabaseID, 10))
	}
	m.Setenv("FORGED_THREAD", s.GitHub.Threads("stranger/widgets", 7)[0].Node.ForgedID("acme/widgets"))
	m.Setenv("COMMENT", `mutation($id:ID!,$body:String!){`+
		`addComment(input:{subjectId:$id,body:$body}){commentEdge{node{url}}}}`)
	m.Setenv("REPLY_TO", `mutation($id:ID!,$body:String!){`+
		`addPullRequestReviewThreadReply(input:{pullRequestReviewThreadId:$id,body:$body}){comment{url}}}`)
	return m
}

// Setenv sets a variable for the lines that follow.
func (m *Machine) Setenv(name, value string) { m.Variables = append(m.Variables, name+"="+value) }

// Bash returns the command that would run a line in the checkout.
func (m *Machine) Bash(line string) *exec.Cmd {
	cmd := m.Command("bash", "-c", line)
	cmd.Env = append(cmd.Env, m.Variables...)
	return cmd
}

// Result is what a line printed, and how it exited.
type Result struct {
	Stdout, Stderr string
	Code           int
}

func (r Result) String() string {
	return fmt.Sprintf("exit %d\nstdout: %s\nstderr: %s", r.Code, r.Stdout, r.Stderr)
}

// Run runs a line, which may fail.
func (m *Machine) Run(line string) Result {
	m.T.Helper()
	return Capture(m.T, m.Bash(line))
}

// Capture runs a command, which may fail.
func Capture(t *testing.T, cmd *exec.Cmd) Result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Must runs a line that has to succeed, and returns its output.
func (m *Machine) Must(line string) string {
	m.T.Helper()
	r := m.Run(line)
	if r.Code != 0 {
		m.T.Fatalf("%s\n%s", line, r)
	}
	return r.Stdout
}

// Write makes a file, at a path in the home folder if it starts with ~/, else in the checkout.
func (m *Machine) Write(path, text string) {
	m.T.Helper()
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		path = filepath.Join(m.Home, rest)
	} else {
		path = filepath.Join(m.Checkout, path)
	}
	Check(m.T, os.MkdirAll(filepath.Dir(path), 0o700))
	Check(m.T, os.WriteFile(path, []byte(text), 0o700))
}

// Policy writes the user's policy.
func (m *Machine) Policy(text string) { m.Write("~/.config/safegh/policy.toml", text) }

// OnHost moves the login and the checkout to another site.
func (m *Machine) OnHost(host string) {
	Check(m.T, errors.Join(m.Login(fakegithub.Host, ""), m.Login(host, fakegithub.Token)))
	m.Must("git remote set-url origin https://" + host + "/acme/widgets.git")
}

// Arrived words each write that reached the fake as its mutation or method, in order.
func (m *Machine) Arrived() []string {
	var names []string
	for _, w := range m.GitHub.Writes() {
		names = append(names, cmp.Or(w.Mutation, w.Method))
	}
	return names
}
