package clienttest

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

// insideVariable is set only for the copy of this program that runs inside the namespace.
const insideVariable = "SAFEGH_CLIENTTEST_INSIDE"

// noNamespace says why the tests are outside one, if they are. Then no client may start.
var noNamespace error

func TestMain(m *testing.M) {
	if os.Getenv(insideVariable) != "" {
		scenario.Apart = false // a user namespace has only one user
		scenario.Main(m)
	}
	if out, err := isolated("true").CombinedOutput(); err != nil {
		noNamespace = fmt.Errorf("no network namespace can be made, which takes Linux, unshare, ip, and root or user namespaces: %w\n%s", err, out)
		os.Exit(m.Run())
	}
	if err := rerunIsolated(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// isolated prepares a command to run with only loopback. Whatever it leaves running ends with it.
func isolated(command ...string) *exec.Cmd {
	args := []string{"--net", "--pid", "--fork", "--kill-child", "--mount-proc"}
	if os.Geteuid() != 0 {
		args = append(args, "--user", "--map-root-user")
	}
	// The shell stays, to collect the orphans.
	const enter = `export PATH="$PATH:/usr/sbin:/sbin"; ip link set lo up && "$@"; exit`
	return exec.Command("unshare", slices.Concat(args, []string{"sh", "-c", enter, "sh"}, command)...)
}

func rerunIsolated() error {
	// This fetches the programs' modules while there is a network.
	if out, err := exec.Command("go", "list", "-deps", "../../../cmd/...").CombinedOutput(); err != nil {
		return fmt.Errorf("go list: %w\n%s", err, out)
	}
	cmd := isolated(os.Args...)
	cmd.Env = append(os.Environ(), insideVariable+"=1")
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}
