// Command safegh-run runs a command under caps on its tasks and memory, with gh
// gated. It is apart from safegh so that an allow rule for that never approves
// an arbitrary command.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"github.com/safegh/safegh/internal/contain"
	"github.com/safegh/safegh/internal/gatedrun"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/program"
	"github.com/safegh/safegh/internal/shellprefix"
)

const usage = `usage: safegh-run [--gate] [--tasks N] [--memory SIZE] -- COMMAND [ARG...]
       safegh-run [--gate] [--tasks N] [--memory SIZE] -c LINE
       safegh-run LINE
       safegh-run --version

Runs a command under the policy's caps, which all runs of one agent session share.
The flags can only tighten them. A SIZE is such as 512M, 4G or 10%.

With --gate, every client that honours HTTPS_PROXY meets safegh's gate, git included.
What may be written follows from the folder in which the run starts. GH_TOKEN,
GITHUB_TOKEN, GITHUB_PERSONAL_ACCESS_TOKEN and git get a stand-in for your token, which
works only through the gate. Pushes to SSH remotes go over HTTPS. Other hosts are
tunnelled untouched, by way of your own proxy. "safegh log" shows the writes.
`

// As env and timeout have them. Any other exit code is the command's.
const (
	exitUsage     = 125
	exitCannotRun = 126
	exitNotFound  = 127
)

func main() {
	if !contain.Watch(os.Args[1:]) {
		os.Exit(run(os.Args[1:]))
	}
}

func say(message string) { fmt.Fprintln(os.Stderr, "safegh-run:", printable.Line(message)) }

// run returns only if the command could not take this process's place.
func run(args []string) int {
	if len(args) == 1 && args[0] == "--version" {
		fmt.Println("safegh-run version", program.Build())
		return 0
	}
	entrance := contain.Approach()
	p, broken := policy.Load("")
	caps := p.Caps()
	asked, err := parse(args, &caps)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Print(usage)
		return 0
	} else if err != nil {
		say(err.Error())
		fmt.Fprint(os.Stderr, usage)
		return exitUsage
	}
	if asked.gate {
		return runGated(asked)
	}
	argv := asked.argv
	if !isOwn(argv) {
		err = entrance.Enter(p.Caps(), caps)
		if broken != nil {
			err = errors.Join(errors.New("the policy is broken, so the default caps may stand in: "+broken.Reason), err)
		}
		if err != nil {
			say("warning: " + strings.ReplaceAll(err.Error(), "\n", "; "))
		}
	}
	path, err := exec.LookPath(argv[0])
	if err == nil || errors.Is(err, exec.ErrDot) {
		// Of the signals that the caller ignores, Go keeps only SIGHUP and SIGINT ignored for the command.
		if err = syscall.Exec(path, argv, os.Environ()); errors.Is(err, syscall.ENOEXEC) { // a script with no #! line
			err = syscall.Exec("/bin/sh", append([]string{"sh", path}, argv[1:]...), os.Environ())
		}
		err = fmt.Errorf("%s: %w", path, err)
	}
	say(err.Error())
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return exitNotFound
	}
	return exitCannotRun
}

// runGated leaves the caps to a second safegh-run, which becomes the command.
// So a command that uses them up starves neither the door nor this process.
func runGated(asked request) int {
	self, err := os.Executable()
	var status syscall.WaitStatus
	if err == nil {
		status, err = gatedrun.Run(slices.Concat([]string{self}, asked.capFlags, []string{"--"}, asked.argv), say)
	}
	if err != nil {
		say(err.Error())
		return exitUsage
	}
	return gatedrun.EndAs(status)
}

// A request is what the arguments ask for.
type request struct {
	argv     []string
	gate     bool
	capFlags []string // as they were given
}

// parse reads the arguments, and tightens caps by the flags.
func parse(args []string, caps *policy.Caps) (asked request, err error) {
	if len(args) == 1 && isLine(args[0]) {
		args = []string{"-c", args[0]}
	}
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.BoolVar(&asked.gate, "gate", false, "")
	flags.Func("tasks", "", func(text string) (err error) {
		asked.capFlags = append(asked.capFlags, "--tasks", text)
		caps.Tasks, err = policy.ParseTasks(text)
		return err
	})
	flags.Func("memory", "", func(text string) (err error) {
		asked.capFlags = append(asked.capFlags, "--memory", text)
		caps.Memory, err = policy.ParseMemory(text)
		return err
	})
	var lines []string
	flags.Func("c", "", func(line string) error { lines = append(lines, line); return nil })
	via := flags.String(shellprefix.ViaFlag, "", "")
	switch err = flags.Parse(args); {
	case err != nil:
	case *via != "" && len(lines) == 0 && flags.NArg() == 1:
		asked.argv, err = inShell(flags.Arg(0), *via)
	case *via == "" && len(lines) == 1 && flags.NArg() == 0:
		asked.argv, err = inShell(lines[0], "")
	case *via == "" && len(lines) == 0 && flags.NArg() > 0:
		asked.argv = flags.Args()
	default:
		err = errors.New("it takes one command, or one line after -c")
	}
	return asked, err
}
