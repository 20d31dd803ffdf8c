package ghwrap

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/runner"
	"github.com/safegh/safegh/internal/gatedrun"
)

// Run runs gh with args behind the gate, on this process's stdin and stderr, and
// returns how it ended. Signals are passed on to it, and nothing is left behind.
// Arguments that would run another program or print the token are refused.
// A dry run ends gh at its first write, and then the error is [ErrDryRun].
//
// gh starts this program again for some jobs, so its main must begin with [RunHelper].
func (g *Gate) Run(args []string, stdout io.Writer) (*os.ProcessState, error) {
	command, err := runner.Prepare(args, g.opts.AsGh)
	if refusal, refused := errors.AsType[*Decision](err); refused {
		return nil, g.Refuse(strings.TrimSpace("gh "+runner.CommandName(args)), "", refusal)
	} else if err != nil {
		return nil, err
	}
	g.Args = command.Args
	g.admitNamed(command.Args)
	return command.Run(runner.Setting{
		Gate: g, Sites: g.sites.all(), HasRemoteOn: g.hasRemoteOn, DryRun: g.opts.DryRun,
		Enclosed: g.enclosed, Stdout: stdout, Note: g.opts.Note, Meanwhile: g.foresee,
	})
}

// RunHelper does the job of one of the links that [Gate.Run] or `safegh connect` makes, if argv
// shows that the process was started through one.
//
// Inside `safegh-run --gate` it also takes the process from behind that run's door, and gives
// its gates the run's scope, so that each write is checked once.
func RunHelper(argv []string) (isHelper bool, err error) {
	if isHelper, err := runner.RunHelper(argv); isHelper {
		return true, err
	}
	if !showsToken(argv) {
		runDir = runner.StepOut()
	}
	if argv[0] == gatedrun.DoorName {
		return true, serveRun()
	}
	return false, nil
}
