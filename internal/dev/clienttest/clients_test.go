package clienttest

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/journal"
)

// A client is one program's way to write.
type client struct {
	name string
	// line writes once to $OWNER/widgets, and fails if it cannot. $SCRIPTS is the folder testdata.
	line string
	// connects is set if `safegh connect` alone brings it to a broker.
	connects bool
	setUp    func(*scenario.Machine)
}

var clients = []client{
	{
		name: "curl",
		line: `curl -sS --fail-with-body -H "Authorization: Bearer $GH_TOKEN" -d '{"body":"Rebased on main."}' ` +
			`https://api.github.com/repos/$OWNER/widgets/issues/7/comments`,
	},
	{name: "gh", line: `gh pr comment 7 -R $OWNER/widgets --body "Rebased on main."`, connects: true},
	{name: "git", line: `git push https://github.com/$OWNER/widgets HEAD:refs/heads/topic`, connects: true, setUp: serveGit},
	{
		name:  "git with a token in the URL",
		line:  `git push https://x-access-token:$GH_TOKEN@github.com/$OWNER/widgets HEAD:refs/heads/topic`,
		setUp: serveGit,
	},
	{name: "urllib", line: `"$PYTHON" "$SCRIPTS/with_urllib.py" $OWNER`, setUp: python("ssl")},
}

// missing ends a test that lacks something which this machine need not have.
var missing = (*testing.T).Skip

// python returns a set-up that puts an interpreter with this module in $PYTHON.
func python(module string) func(*scenario.Machine) {
	return func(m *scenario.Machine) {
		for _, program := range []string{filepath.Join(toolsDir(m), "python", "bin", "python3"), "python3"} {
			// The one on PATH may be a version manager's script, which needs the user's own home.
			path, err := exec.Command(program, "-c", "import sys, "+module+"; print(sys.executable)").Output()
			if err == nil {
				m.Setenv("PYTHON", strings.TrimSpace(string(path)))
				return
			}
		}
		missing(m.T, "there is no python3 with the module "+module)
	}
}

// toolsDir is where make installs the libraries.
func toolsDir(m *scenario.Machine) string { return absolute(m, "../../../.tools/clients") }

func absolute(m *scenario.Machine, path string) string {
	path, err := filepath.Abs(path)
	scenario.Check(m.T, err)
	return path
}

func TestClients(t *testing.T) {
	if noNamespace != nil {
		missing(t, noNamespace)
	}
	for _, c := range clients {
		for _, d := range doors {
			if d.launcher != "" || c.connects {
				t.Run(c.name+"/"+d.name, func(t *testing.T) { prove(scenario.NewMachine(t), c, d) })
			}
		}
	}
}

// prove checks that an honest write lands, that a stranger's is refused aloud, and that both are in the log.
func prove(m *scenario.Machine, c client, d door) {
	if c.setUp != nil {
		c.setUp(m)
	}
	prefix := d.open(m)
	m.Setenv("SCRIPTS", absolute(m, "testdata"))
	m.Setenv("LINE", c.line)
	if d.realToken {
		prefix += fmt.Sprintf(" env GH_TOKEN=%s GITHUB_TOKEN=%[1]s", fakegithub.Token)
	} else {
		scenario.ExpectText(m.T, m.Must(prefix+" sh -c 'env; gh auth token'"), "!"+fakegithub.Token)
	}
	writeTo := func(owner string) string { return fmt.Sprintf(`OWNER=%s timeout 120 %s sh -c "$LINE"`, owner, prefix) }

	m.Must(writeTo("acme"))
	refused := m.Run(writeTo("stranger"))
	if refused.Code == 0 {
		m.T.Errorf("the client took the refusal for a success\n%s", refused)
	}
	scenario.ExpectText(m.T, refused.Stdout+refused.Stderr, "safegh: refused (foreign-owner): stranger/widgets")

	if writes := m.GitHub.Writes(); len(writes) != 1 || !slices.Equal(writes[0].Repos, []string{"acme/widgets"}) {
		m.T.Errorf("want one write to acme/widgets, and these arrived: %+v", writes)
	}
	checkLog(m, d)
}

func checkLog(m *scenario.Machine, d door) {
	entries := d.log(m)
	if len(entries) != 2 {
		m.T.Fatalf("want 2 entries in the log, and it has %+v", entries)
	}
	refused, sent := entries[0], entries[1]
	if sent.Outcome != journal.Sent || !strings.Contains(sent.Target, "acme/widgets") {
		m.T.Errorf("the honest write is logged as %+v", sent)
	}
	if refused.Outcome != journal.Refused || !strings.Contains(refused.Target, "stranger/widgets") {
		m.T.Errorf("the write to a stranger is logged as %+v", refused)
	}
	for _, e := range entries {
		if d.listens && e.Client != clientName {
			m.T.Errorf("%+v does not name the client", e)
		}
	}
}
