// Package runner runs real gh behind a gate.
//
// gh gets a private configuration with dummy tokens, and a socket in place of the network.
// So a request that misses the gate has no credential. Begin with [Prepare].
package runner

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/cli/go-gh/v2/pkg/config"
	"golang.org/x/term"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/program"
)

// A Command is one run of gh that has not started.
type Command struct {
	// Args are its arguments, with aliases expanded.
	Args []string

	cmd    *exec.Cmd
	asGh   bool
	direct bool // it works on gh's real configuration, and is not put behind the gate
}

// Prepare finds gh and reads the arguments. Those that would run another program or
// print the token are refused with a [decision.Decision], unless safegh stands in for gh.
func Prepare(args []string, asGh bool) (*Command, error) {
	cmd, err := program.Gh(context.Background(), args...)
	if err != nil {
		return nil, err
	}
	if _, err := config.Read(nil); err != nil {
		return nil, fmt.Errorf("gh's configuration cannot be read: %w", err)
	}
	expanded, direct, refusal := screenArguments(args, login.Aliases(), asGh)
	if refusal != nil {
		return nil, refusal
	}
	return &Command{Args: expanded, cmd: cmd, asGh: asGh, direct: direct}, nil
}

// A Setting is what a command runs in.
type Setting struct {
	Gate http.RoundTripper
	// Sites are those that gh gets a login for.
	Sites []login.Site
	// HasRemoteOn reports whether the checkout has a remote on a site.
	HasRemoteOn func(login.Site) bool
	// DryRun says that the gate holds every write back.
	DryRun bool
	Stdout io.Writer
}

// Run runs gh on this process's stdin and stderr, and returns how it ended. Signals are
// passed on to it, and nothing is left behind. A dry run ends gh at its first write, and
// then the error is [gate.ErrDryRun].
func (c *Command) Run(s Setting) (*os.ProcessState, error) {
	signals := make(chan os.Signal, 8)
	for _, sig := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGPIPE} {
		if !signal.Ignored(sig) { // as under nohup, where gh must ignore it too
			signal.Notify(signals, sig)
		}
	}
	defer signal.Stop(signals)

	cmd := c.cmd
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, s.Stdout, os.Stderr
	halt := newHalt(c.Args)
	if c.direct {
		cmd.Args = append(cmd.Args[:1], c.Args...)
	} else {
		folder, err := openFolder(s, halt)
		defer folder.close()
		defer halt.release()
		if err != nil {
			return nil, err
		}
		cmd.Env = c.environment(s, folder.dir)
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return wait(cmd, signals, halt)
}

func wait(cmd *exec.Cmd, signals <-chan os.Signal, halt *halt) (*os.ProcessState, error) {
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case sig := <-signals:
			if sig != syscall.SIGPIPE { // that one is about safegh's own output
				_ = cmd.Process.Signal(sig)
			}
		case <-halt.requested:
			_ = cmd.Process.Kill()
			<-ended
			if term.IsTerminal(int(os.Stderr.Fd())) {
				fmt.Fprint(os.Stderr, "\r\x1b[K\x1b[?25h") // gh's spinner is left, and the cursor hidden
			}
			return nil, gate.ErrDryRun
		case err := <-ended:
			if cmd.ProcessState != nil {
				err = nil
			}
			return cmd.ProcessState, err
		}
	}
}
