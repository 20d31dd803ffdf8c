package scenario

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

// A Case is one shell line and all that is expected of it.
type Case struct {
	Name   string // if the line is not name enough
	Host   string
	Token  string
	Policy string
	Setup  func(*Machine)
	Before string // a line that must succeed first, and whose writes do not count
	Faults []fakegithub.Fault
	Line   string
	// Direct marks a case that a broker cannot meet in the same way: it turns on the checkout, or on a token or
	// gh beside safegh.
	Direct bool
	Serve  []string // if set, the line runs behind a broker with these arguments

	Rule     string   // the refusal that stderr starts with, and so exit 3
	Code     int      // otherwise
	Says     []string // in stdout or stderr
	Omits    []string
	Writes   string // what arrives, in any order
	Requests int    // at most, if set
	Then     func(*Machine, Result)
}

func (s Case) title() string { return cmp.Or(s.Name, s.Line[:min(len(s.Line), 90)]) }

// Run runs each case as a parallel subtest, on a machine of its own.
func Run(t *testing.T, scenarios []Case) {
	t.Parallel()
	for _, s := range scenarios {
		t.Run(s.title(), func(t *testing.T) { s.Run(NewMachine(t)) })
	}
}

// RunEverywhere also runs each scenario behind a broker that allows the checkout's owner.
func RunEverywhere(t *testing.T, scenarios []Case) {
	for _, s := range scenarios {
		if !s.Direct {
			s.Name = "broker " + s.title()
			s.Serve = []string{"--allow", cmp.Or(s.Host, fakegithub.Host) + "/acme/*"}
			s.Requests = 0 // it looks up the target again after a redirect
			// These hints need the checkout and the command line.
			s.Says = slices.DeleteFunc(slices.Clone(s.Says), func(text string) bool {
				return strings.HasPrefix(text, "-R ") || strings.Contains(text, "own repository")
			})
			scenarios = append(scenarios, s)
		}
	}
	Run(t, scenarios)
}

// Run sets m up for the case, runs its line and checks the result.
func (s Case) Run(m *Machine) {
	t := m.T
	if s.Host != "" {
		m.OnHost(s.Host)
	}
	if s.Token != "" {
		Check(t, m.Login(fakegithub.Host, s.Token))
	}
	if s.Policy != "" {
		m.Policy(s.Policy)
	}
	if s.Setup != nil {
		s.Setup(m)
	}
	if s.Serve != nil {
		m.Serve(s.Serve...)
	}
	if s.Before != "" {
		m.Must(s.Before)
	}
	m.GitHub.Reset()
	for _, fault := range s.Faults {
		m.GitHub.Inject(fault)
	}

	r := m.Run(s.Line)
	if s.Rule != "" {
		s.Code = 3
		if !strings.HasPrefix(r.Stderr, "safegh: refused ("+s.Rule+"): ") {
			t.Errorf("stderr does not start with a %s refusal", s.Rule)
		}
		if !strings.Contains(r.Stderr, "\n  ") {
			t.Error("the refusal has no hint")
		}
	}
	if r.Code != s.Code {
		t.Errorf("want exit %d", s.Code)
	}
	for _, text := range s.Says {
		if !strings.Contains(r.Stdout+r.Stderr, text) {
			t.Errorf("the output lacks %q", text)
		}
	}
	for _, text := range append(s.Omits, fakegithub.Token, "\x1b") {
		if strings.Contains(r.Stdout+r.Stderr, text) {
			t.Errorf("the output holds %q", text)
		}
	}
	got, want := slices.Sorted(slices.Values(m.Arrived())), slices.Sorted(strings.FieldsSeq(s.Writes))
	if !slices.Equal(got, want) {
		t.Errorf("%v arrived, want %v", got, want)
	}
	if n := len(m.GitHub.Requests()); s.Requests > 0 && n > s.Requests {
		t.Errorf("%d requests, want at most %d", n, s.Requests)
	}
	if s.Then != nil {
		s.Then(m, r)
	}
	if t.Failed() {
		t.Logf("%s\n%s", s.Line, r)
	}
}

// Says shortens a list of texts in a [Case].
func Says(texts ...string) []string { return texts }

// Faults shortens a list of faults in a [Case].
func Faults(list ...fakegithub.Fault) []fakegithub.Fault { return list }
