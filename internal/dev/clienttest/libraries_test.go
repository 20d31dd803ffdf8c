//go:build clients

package clienttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func init() {
	missing = (*testing.T).Fatal
	clients = append(clients,
		client{name: "Octokit REST", line: `"$NODE" ~/octokit.mjs rest $OWNER`, setUp: octokit},
		client{name: "Octokit GraphQL", line: `"$NODE" ~/octokit.mjs graphql $OWNER`, setUp: octokit},
		client{name: "requests", line: `"$PYTHON" "$SCRIPTS/with_requests.py" $OWNER`, setUp: python("requests")},
		client{name: "PyGithub", line: `"$PYTHON" "$SCRIPTS/with_pygithub.py" $OWNER`, setUp: python("github")},
	)
}

// octokit puts the script in the home folder, beside the packages that it imports, and sets $NODE.
func octokit(m *scenario.Machine) {
	script, err := os.ReadFile("testdata/octokit.mjs")
	scenario.Check(m.T, err)
	m.Write("~/octokit.mjs", string(script))
	scenario.Check(m.T, os.Symlink(filepath.Join(toolsDir(m), "node_modules"), filepath.Join(m.Home, "node_modules")))
	path, err := exec.Command("node", "--use-env-proxy", "--print", "process.execPath").Output()
	if err != nil {
		missing(m.T, "there is no node that honours NODE_USE_ENV_PROXY, such as Node 24")
	}
	m.Setenv("NODE", strings.TrimSpace(string(path)))
}
