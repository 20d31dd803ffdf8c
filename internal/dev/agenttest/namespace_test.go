//go:build agents

package agenttest

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// runLimit bounds one run of an agent, whose first start unpacks and migrates.
const runLimit = 2 * time.Minute

// enter furnishes the new namespaces. Its arguments are the entries of /tmp that
// stay visible, a slash, and the command. The old /tmp is reached as the current
// folder, which the mount does not cover.
const enter = `set -e
PATH=$PATH:/usr/sbin:/sbin ip link set lo up
here=$PWD
cd /tmp
mount -t tmpfs tmpfs /tmp
while [ "$1" != / ]; do
	mkdir -p "/tmp/$1"
	mount --no-canonicalize --rbind "./$1" "/tmp/$1"
	shift
done
shift
cd "$here"
exec "$@"`

// isolated prepares a command to run in namespaces of its own:
//   - a network with only loopback;
//   - processes, so that whatever leaves an agent's process group still ends;
//   - a /tmp that holds only what the folders in keep need, since Codex has a
//     folder for its daemon's sockets there whatever HOME and TMPDIR say.
func isolated(keep []string, command ...string) *exec.Cmd {
	args := []string{"--net", "--pid", "--fork", "--kill-child", "--mount-proc"}
	if os.Geteuid() != 0 {
		args = append(args, "--user", "--map-root-user")
	}
	return exec.Command("unshare", slices.Concat(args, []string{"sh", "-c", enter, "sh"}, tmpEntries(keep), []string{"/"}, command)...)
}

// tmpEntries returns the names of the entries of /tmp that lead to any of dirs.
func tmpEntries(dirs []string) (names []string) {
	for _, dir := range dirs {
		rest, inside := strings.CutPrefix(filepath.Clean(dir), "/tmp/")
		name, _, _ := strings.Cut(rest, "/")
		if _, err := os.Stat(dir); inside && err == nil && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// checkNamespaces explains why [isolated] cannot work here, if it cannot.
func checkNamespaces(keep []string) error {
	if out, err := isolated(keep, "true").CombinedOutput(); err != nil {
		return fmt.Errorf("agents run only in a network namespace, and none could be made: %w\n%s"+
			"This takes Linux, unshare and mount (util-linux), ip (iproute2), and root or unprivileged user namespaces", err, out)
	}
	return nil
}

func onlyLoopback() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("not started, since the network has the interface %s besides loopback", i.Name)
		}
	}
	return nil
}

// runOffline is the one way to start an agent, or anything that may start one.
// It refuses unless loopback is the whole network, kills the command's process
// group at [runLimit] or when the command ends, and returns both streams.
func runOffline(dir string, env []string, program string, args ...string) (string, error) {
	if err := onlyLoopback(); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(context.Background(), runLimit)
	defer cancel()

	var out bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, env, &out, &out
	// A session is a process group without a terminal, on which nothing can prompt.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 5 * time.Second
	if err := cmd.Start(); err != nil {
		return "", err
	}
	err := cmd.Wait()
	_ = cmd.Cancel() // fails when nothing is left of the group
	if ctx.Err() != nil {
		err = fmt.Errorf("killed after %s", runLimit)
	}
	return out.String(), err
}
