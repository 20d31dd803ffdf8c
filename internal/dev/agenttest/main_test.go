//go:build agents

package agenttest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/safegh/safegh/internal/dev/sandbox"
)

// scratchVariable names the folder that holds the safegh under test. It is set
// only for the copy of this program that runs inside the namespace.
const scratchVariable = "SAFEGH_AGENTTEST_SCRATCH"

var (
	scratch   = os.Getenv(scratchVariable)
	agentsDir string // where make has npm put the agents
)

func TestMain(m *testing.M) {
	err := findAgents()
	switch {
	case err != nil:
	case scratch == "":
		err = rerunIsolated()
	default:
		if err = finishInstall(); err == nil {
			m.Run()
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func findAgents() (err error) {
	if agentsDir, err = filepath.Abs(filepath.Join("..", "..", "..", ".tools", "agents")); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(agentsDir, "node_modules")); err != nil {
		return fmt.Errorf(`the agents are not installed; "make test-agents" does that: %w`, err)
	}
	return nil
}

// rerunIsolated builds safegh while modules can still be fetched, and then runs
// the tests in the namespace, where the model API shares the agents' loopback.
func rerunIsolated() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "safegh-agents-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	keep := append(filepath.SplitList(os.Getenv("PATH")), filepath.Dir(self), dir, agentsDir)
	if err := checkNamespaces(keep); err != nil {
		return err
	}
	for _, source := range []string{"cmd/safegh", "cmd/safegh-hook", "cmd/safegh-run"} {
		if _, err := sandbox.BuildProgram(filepath.Join(dir, "bin"), source); err != nil {
			return err
		}
	}
	cmd := isolated(keep, append([]string{self}, os.Args[1:]...)...)
	cmd.Env = append(os.Environ(), scratchVariable+"="+dir)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

// finishInstall runs the install scripts that put two agents' binaries in place.
// make leaves them to the namespace, because OpenCode's script starts OpenCode.
func finishInstall() error {
	npm, err := exec.LookPath("npm")
	if err != nil {
		return err
	}
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + scratch, "TMPDIR=" + scratch, "npm_config_offline=true", "npm_config_update_notifier=false"}
	if out, err := runOffline(agentsDir, env, npm, "rebuild", "@anthropic-ai/claude-code", "opencode-ai"); err != nil {
		return fmt.Errorf("npm rebuild: %w\n%s", err, out)
	}
	return nil
}
