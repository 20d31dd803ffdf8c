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
	"github.com/safegh/safegh/internal/ghargs"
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
	// Enclosed says that gh needs no gate of this run's, as [Enclosed] reports.
	Enclosed bool
	Stdout   io.Writer
	// Meanwhile runs while gh starts, until the run's end ends ctx. token returns a site's real one, or "".
	Meanwhile func(ctx context.Context, token func(login.Site) string)
	// Note is given a remark for the user.
	Note func(string)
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
	halt := newHalt(c)
	if c.direct {
		cmd.Args = append(cmd.Args[:1], c.Args...)
	}
	if c.direct || s.Enclosed {
		noteTokenShown(c.Args)
		return supervise(cmd, signals, halt)
	}

	folder, err := c.openFolder(s, halt)
	defer folder.close()
	defer halt.release()
	if err != nil {
		return nil, err
	}
	cmd.Env = c.environment(s, folder)
	state, err := supervise(cmd, signals, halt)
	if folder.dummyWentAstray(state != nil && state.Success()) {
		s.Note(dummyNote)
	}
	return state, err
}

const dummyNote = "the token that `gh auth token` gave this command only stands in for the login. " +
	"It works in gh, and in a client of the API that honours HTTPS_PROXY and SSL_CERT_FILE. " +
	"GitHub answers any other with 401. git logs in through `gh auth setup-git`, and not with it in a URL."

// group returns the command's first word as gh knows it, or "" if it has none.
func (c *Command) group() string {
	words := ghargs.Words(c.Args)
	if len(words) == 0 {
		return ""
	}
	if group, builtin := ghargs.Group(words[0]); builtin {
		return group
	}
	return "extension" // or a shell alias
}

func (c *Command) runsOtherPrograms() bool { return c.group() == "extension" }

// supervise starts gh and waits for it.
func supervise(cmd *exec.Cmd, signals <-chan os.Signal, halt *halt) (*os.ProcessState, error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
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
