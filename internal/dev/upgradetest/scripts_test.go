package upgradetest

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

var released = flag.String("released", "", "record the scripts again, with the released programs in this `folder`")

func TestMain(m *testing.M) { scenario.Main(m) }

// A step is one line of a script, with its result. In a file it reads:
//
//	$ the line, or after "% " one that runs at a terminal, of which only the exit code counts
//	| a line of its stdout
//	? its exit code, unless that is 0
type step struct {
	notes      string // the comments and blank lines above it
	line       string
	atTerminal bool
	stdout     string
	code       int
}

// settings has what a script needs besides a new machine, by its name. The programs are in bin.
var settings = map[string]func(m *scenario.Machine, bin string){
	"broker": func(m *scenario.Machine, bin string) {
		broker, err := m.HandToBroker(filepath.Join(bin, "safegh"), false, scenario.AllowAcme...)
		scenario.Check(m.T, err)
		m.Setenv("SOCKET", broker.Socket)
		m.Setenv("BROKER_HOME", broker.Home)
	},
	"reading": func(m *scenario.Machine, _ string) { m.GitHub.AddCheck("acme/widgets", 7, "test", "SUCCESS") },
	"failures": func(m *scenario.Machine, _ string) {
		m.GitHub.Inject(fakegithub.Fault{Method: "POST", Path: "/labels", After: true, Status: 502})
		m.GitHub.Inject(fakegithub.Fault{Method: "POST", Path: "/milestones", Status: 422})
		m.GitHub.AddCheck("acme/widgets", 7, "slow", "")
		m.GitHub.AddCheck("acme/widgets", 7, "lint", "FAILURE")
		m.GitHub.AddPendingReview("acme/widgets", 7)
	},
}

func TestScriptsGetWhatTheReleasedBuildGave(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob("testdata/scripts/*.txt")
	if len(paths) == 0 {
		t.Fatal("there are no scripts")
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".txt")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want := readScript(t, path)
			if *released != "" {
				t.Run("recording", func(t *testing.T) { writeScript(t, path, play(t, name, *released, want)) })
				want = readScript(t, path)
			}
			for i, got := range play(t, name, scenario.BinDir, want) {
				if !keepsPromise(want[i], got) {
					t.Errorf("%s\nreleased: exit %d\n%stoday: exit %d\n%s", got.line, want[i].code, want[i].stdout, got.code, got.stdout)
				}
			}
		})
	}
}

// newMachine returns one whose PATH has the programs in bin, a few tools, and no agent.
func newMachine(t *testing.T, bin string) *scenario.Machine {
	m := scenario.NewSerialMachine(t)
	m.Must(`mkdir ~/bin && for p in sh bash git gh cat chmod cp ln ls mkdir mv rm grep sed sleep touch; do
		ln -s "$(command -v $p)" ~/bin
	done`)
	m.Setenv("PATH", bin+":"+filepath.Join(m.Home, "bin"))
	m.Setenv("TZ", "UTC")
	return m
}

// play runs a script with the programs in bin, and returns it with their results.
func play(t *testing.T, name, bin string, script []step) (played []step) {
	m := newMachine(t, bin)
	if set := settings[name]; set != nil {
		set(m, bin)
	}
	for _, s := range script {
		if s.atTerminal {
			s.code = m.AtTerminal(s.line, "y\n").Code
		} else {
			r := m.Run(s.line)
			s.stdout, s.code = steady(hidePaths(m, bin, r.Stdout)), r.Code
		}
		played = append(played, s)
	}
	return played
}

// varying lists what differs from run to run. Each pattern is exact, so a change of form still shows.
var varying = []struct {
	pattern *regexp.Regexp
	standIn string
}{
	{pattern: regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z`), standIn: "@RFC3339@"},
	{pattern: regexp.MustCompile(`\d{4}-\d\d-\d\d \d\d:\d\d:\d\d`), standIn: "@SECOND@"},
	{pattern: regexp.MustCompile(`\d{4}-\d\d-\d\d \d\d:\d\d`), standIn: "@MINUTE@"},
	{pattern: regexp.MustCompile(`"[A-Z2-7]{12}"`), standIn: `"@ID@"`},
	{pattern: regexp.MustCompile(`(?m)\tuid \d+$`), standIn: "\tuid @UID@"},
}

func steady(text string) string {
	for _, v := range varying {
		text = v.pattern.ReplaceAllString(text, v.standIn)
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "@NO NEWLINE@\n"
	}
	return text
}

// places pairs each folder of a machine with what stands for it in a file.
func places(m *scenario.Machine, bin string) map[string]string {
	return map[string]string{"@HOME@": m.Home, "@CHECKOUT@": m.Checkout, "@BIN@": bin}
}

func hidePaths(m *scenario.Machine, bin, text string) string {
	for standIn, path := range places(m, bin) {
		resolved, err := filepath.EvalSymlinks(path)
		scenario.Check(m.T, err)
		text = strings.NewReplacer(resolved, standIn, path, standIn).Replace(text)
	}
	return text
}

func readScript(t *testing.T, path string) (script []step) {
	text, err := os.ReadFile(path)
	scenario.Check(t, err)
	notes := ""
	for line := range strings.Lines(string(text)) {
		mark, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		switch mark {
		case "$", "%":
			script = append(script, step{notes: notes, line: rest, atTerminal: mark == "%"})
			notes = ""
		case "|":
			script[len(script)-1].stdout += rest + "\n"
		case "?":
			script[len(script)-1].code, err = strconv.Atoi(rest)
			scenario.Check(t, err)
		case "#", "":
			notes += line
		default:
			t.Fatalf("%s: a line starts with %q", path, mark)
		}
	}
	return script
}

func writeScript(t *testing.T, path string, script []step) {
	var text strings.Builder
	for _, s := range script {
		mark := "$"
		if s.atTerminal {
			mark = "%"
		}
		fmt.Fprintf(&text, "%s%s %s\n", s.notes, mark, s.line)
		for line := range strings.Lines(s.stdout) {
			text.WriteString("| " + line)
		}
		if s.code != 0 {
			fmt.Fprintf(&text, "? %d\n", s.code)
		}
	}
	scenario.Check(t, os.WriteFile(path, []byte(text.String()), 0o644))
}
