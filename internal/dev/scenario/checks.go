package scenario

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/journal"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

// Hinted returns the command that ends the hint line which holds marker.
func Hinted(m *Machine, r Result, marker string) string {
	m.T.Helper()
	for line := range strings.Lines(r.Stderr) {
		if at := strings.LastIndex(line, ": safegh "); at >= 0 && strings.Contains(line, marker) {
			return strings.TrimSpace(line[at+2:])
		}
	}
	m.T.Fatalf("no hint with %q in\n%s", marker, r)
	return ""
}

// Check ends the test if err is not nil.
func Check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// ExpectText checks that text holds each part, and lacks each that starts with "!".
func ExpectText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if rest, negated := strings.CutPrefix(part, "!"); strings.Contains(text, rest) == negated {
			t.Errorf("want %q in\n%s", part, text)
		}
	}
}

// Journal returns the entries of the user's journal, newest first.
func (m *Machine) Journal() (entries []journal.Entry) {
	m.T.Helper()
	Check(m.T, json.Unmarshal([]byte(m.Must("safegh log --json")), &entries))
	return entries
}

// Logged checks the outcomes in the journal, oldest first.
func Logged(want string) func(*Machine, Result) {
	return func(m *Machine, _ Result) {
		got := ""
		for _, e := range m.Journal() {
			got = strings.TrimSpace(string(e.Outcome) + " " + got)
		}
		if got != want {
			m.T.Errorf("the journal says %q, want %q", got, want)
		}
	}
}

// Prints checks the whole of stdout.
func Prints(want string) func(*Machine, Result) {
	return func(m *Machine, r Result) {
		if r.Stdout != want {
			m.T.Errorf("stdout is not\n%s", want)
		}
	}
}

// Expect runs a line, and checks its exit code and that its output holds each text.
func (m *Machine) Expect(line string, code int, texts ...string) {
	m.T.Helper()
	r := m.Run(line)
	for _, text := range append(texts, "") {
		if r.Code != code || !strings.Contains(r.Stdout+r.Stderr, text) {
			m.T.Errorf("%s: want exit %d and %q\n%s", line, code, text, r)
		}
	}
}

// Authorized checks which hosts were sent the real token.
func Authorized(want ...string) func(*Machine, Result) {
	return func(m *Machine, _ Result) {
		var hosts []string
		for _, r := range m.GitHub.Requests() {
			if strings.Contains(r.Authorization, fakegithub.Token) && !slices.Contains(hosts, r.Host) {
				hosts = append(hosts, r.Host)
			}
		}
		if !slices.Equal(hosts, want) {
			m.T.Errorf("the token went to %v, want %v", hosts, want)
		}
	}
}
