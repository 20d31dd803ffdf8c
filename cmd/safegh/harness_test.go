package main_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/sandbox"
)

// binDir holds the programs under test.
var binDir string

func TestMain(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "safegh-test-"); err != nil {
		panic(err)
	}
	code := 1
	_, err = sandbox.Build(binDir)
	if err == nil {
		_, err = sandbox.BuildProgram(binDir, "cmd/safegh-run")
	}
	// Some tests run as another user.
	if err = errors.Join(err, os.Chmod(binDir, 0o755)); err != nil {
		fmt.Println(err)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(binDir)
	os.Exit(code)
}

// A machine is a sandbox with safegh on its PATH.
type machine struct {
	*sandbox.Sandbox
	t      *testing.T
	env    []string
	broker *sandbox.Broker
}

func newMachine(t *testing.T) *machine {
	t.Parallel()
	return newSerialMachine(t)
}

func newSerialMachine(t *testing.T) *machine {
	s, err := sandbox.New(filepath.Join(t.TempDir(), "a füll name"))
	check(t, err)
	t.Cleanup(s.Close)
	m := &machine{Sandbox: s, t: t}
	m.setenv("PATH", binDir+string(os.PathListSeparator)+os.Getenv("PATH"))
	for prefix, name := range map[string]string{"OWN": "acme/widgets", "FOREIGN": "stranger/widgets"} {
		thread := s.GitHub.Threads(name, 7)[0]
		comment := s.GitHub.Issue(name, 1).List("comments")[0]
		m.setenv(prefix+"_REPO", s.GitHub.Repo(name).ID)
		m.setenv(prefix+"_REPO_NUMBER", strconv.FormatInt(s.GitHub.Repo(name).DatabaseID, 10))
		m.setenv(prefix+"_PR", s.GitHub.PullRequest(name, 7).ID)
		m.setenv(prefix+"_THREAD", thread.Node.ID)
		m.setenv(prefix+"_THREAD_COMMENT", strconv.FormatInt(thread.Comments[0].Node.DatabaseID, 10))
		m.setenv(prefix+"_COMMENT", strconv.FormatInt(comment.DatabaseID, 10))
	}
	m.setenv("FORGED_THREAD", s.GitHub.Threads("stranger/widgets", 7)[0].Node.ForgedID("acme/widgets"))
	m.setenv("COMMENT", `mutation($id:ID!,$body:String!){addComment(input:{subjectId:$id,body:$body}){commentEdge{node{url}}}}`)
	m.setenv("REPLY_TO", `mutation($id:ID!,$body:String!){addPullRequestReviewThreadReply(input:{pullRequestReviewThreadId:$id,body:$body}){comment{url}}}`)
	return m
}

func (m *machine) setenv(name, value string) { m.env = append(m.env, name+"="+value) }

func (m *machine) bash(line string) *exec.Cmd {
	cmd := m.Command("bash", "-c", line)
	cmd.Env = append(cmd.Env, m.env...)
	return cmd
}

type result struct {
	stdout, stderr string
	code           int
}

func (r result) String() string {
	return fmt.Sprintf("exit %d\nstdout: %s\nstderr: %s", r.code, r.stdout, r.stderr)
}

func (m *machine) run(line string) result {
	m.t.Helper()
	var stdout, stderr strings.Builder
	cmd := m.bash(line)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		m.t.Fatal(err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// must runs a line that has to succeed, and returns its output.
func (m *machine) must(line string) string {
	m.t.Helper()
	r := m.run(line)
	if r.code != 0 {
		m.t.Fatalf("%s\n%s", line, r)
	}
	return r.stdout
}

// write makes a file, at a path in the home folder if it starts with ~/, else in the checkout.
func (m *machine) write(path, text string) {
	m.t.Helper()
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		path = filepath.Join(m.Home, rest)
	} else {
		path = filepath.Join(m.Checkout, path)
	}
	check(m.t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(m.t, os.WriteFile(path, []byte(text), 0o700))
}

func (m *machine) policy(text string) { m.write("~/.config/safegh/policy.toml", text) }

// onHost moves the login and the checkout to another site.
func (m *machine) onHost(host string) {
	check(m.t, errors.Join(m.Login(fakegithub.Host, ""), m.Login(host, fakegithub.Token)))
	m.must("git remote set-url origin https://" + host + "/acme/widgets.git")
}

// arrived words each write that reached the fake as its mutation or method, in order.
func (m *machine) arrived() []string {
	var names []string
	for _, w := range m.GitHub.Writes() {
		names = append(names, cmp.Or(w.Mutation, w.Method))
	}
	return names
}

// A scenario is one shell line and all that is expected of it.
type scenario struct {
	name   string // if the line is not name enough
	host   string
	token  string
	policy string
	setup  func(*machine)
	before string // a line that must succeed first, and whose writes do not count
	faults []fakegithub.Fault
	line   string
	// direct marks a case that a broker cannot meet in the same way: it turns on the checkout, or on a token or gh beside safegh.
	direct bool
	serve  []string // if set, the line runs behind a broker with these arguments

	rule     string   // the refusal that stderr starts with, and so exit 3
	code     int      // otherwise
	says     []string // in stdout or stderr
	omits    []string
	writes   string // what arrives, in any order
	requests int    // at most, if set
	then     func(*machine, result)
}

func runScenarios(t *testing.T, scenarios []scenario) {
	t.Parallel()
	for _, s := range scenarios {
		t.Run(cmp.Or(s.name, s.line[:min(len(s.line), 90)]), func(t *testing.T) { s.run(newMachine(t)) })
	}
}

// runEverywhere also runs each scenario behind a broker that allows the checkout's owner.
func runEverywhere(t *testing.T, scenarios []scenario) {
	for _, s := range scenarios {
		if !s.direct {
			s.name, s.serve = "broker "+cmp.Or(s.name, s.line[:min(len(s.line), 90)]), []string{"--allow", cmp.Or(s.host, fakegithub.Host) + "/acme/*"}
			s.requests = 0 // it looks up the target again after a redirect
			// These hints need the checkout and the command line.
			s.says = slices.DeleteFunc(slices.Clone(s.says), func(text string) bool {
				return strings.HasPrefix(text, "-R ") || strings.Contains(text, "own repository")
			})
			scenarios = append(scenarios, s)
		}
	}
	runScenarios(t, scenarios)
}

func (s scenario) run(m *machine) {
	t := m.t
	if s.host != "" {
		m.onHost(s.host)
	}
	if s.token != "" {
		check(t, m.Login(fakegithub.Host, s.token))
	}
	if s.policy != "" {
		m.policy(s.policy)
	}
	if s.setup != nil {
		s.setup(m)
	}
	if s.serve != nil {
		m.serve(s.serve...)
	}
	if s.before != "" {
		m.must(s.before)
	}
	m.GitHub.Reset()
	for _, fault := range s.faults {
		m.GitHub.Inject(fault)
	}

	r := m.run(s.line)
	if s.rule != "" {
		s.code = 3
		if !strings.HasPrefix(r.stderr, "safegh: refused ("+s.rule+"): ") {
			t.Errorf("stderr does not start with a %s refusal", s.rule)
		}
		if !strings.Contains(r.stderr, "\n  ") {
			t.Error("the refusal has no hint")
		}
	}
	if r.code != s.code {
		t.Errorf("want exit %d", s.code)
	}
	for _, text := range s.says {
		if !strings.Contains(r.stdout+r.stderr, text) {
			t.Errorf("the output lacks %q", text)
		}
	}
	for _, text := range append(s.omits, fakegithub.Token, "\x1b") {
		if strings.Contains(r.stdout+r.stderr, text) {
			t.Errorf("the output holds %q", text)
		}
	}
	got, want := slices.Sorted(slices.Values(m.arrived())), slices.Sorted(strings.FieldsSeq(s.writes))
	if !slices.Equal(got, want) {
		t.Errorf("%v arrived, want %v", got, want)
	}
	if n := len(m.GitHub.Requests()); s.requests > 0 && n > s.requests {
		t.Errorf("%d requests, want at most %d", n, s.requests)
	}
	if s.then != nil {
		s.then(m, r)
	}
	if t.Failed() {
		t.Logf("%s\n%s", s.line, r)
	}
}

// hinted returns the command that ends the hint line which holds marker.
func hinted(m *machine, r result, marker string) string {
	m.t.Helper()
	for line := range strings.Lines(r.stderr) {
		if at := strings.LastIndex(line, ": safegh "); at >= 0 && strings.Contains(line, marker) {
			return strings.TrimSpace(line[at+2:])
		}
	}
	m.t.Fatalf("no hint with %q in\n%s", marker, r)
	return ""
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func says(texts ...string) []string { return texts }

func faults(list ...fakegithub.Fault) []fakegithub.Fault { return list }
