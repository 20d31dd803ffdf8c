// Package contain bounds what a running command can use, and clears up after an agent session.
//
// [Entrance.Enter] puts this process under the caps, for the program that it then becomes.
// With a systemd user manager that is a scope in a slice, which holds the caps of
// a whole session. Elsewhere it is RLIMIT_NPROC. Both stop accidents: a program
// can ask the user manager for a way out.
package contain

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"github.com/safegh/safegh/internal/policy"
)

// errNoManager is the usual case on macOS and in containers, and no failure.
var errNoManager = errors.New("no systemd user manager with cgroup v2 is within reach")

// limits are caps in plain numbers.
type limits struct{ tasks, memory, swap uint64 }

func limitsOf(caps policy.Caps) limits {
	ram := totalRAM()
	return limits{caps.Tasks, caps.Memory.Bytes(ram), caps.Swap.Bytes(ram)}
}

// An Entrance is this process's way under the caps.
type Entrance struct {
	manager *manager
	err     error
}

// Approach calls the user manager, which is slow to answer, so that the caller
// can read its policy meanwhile. The connection ends with the program.
func Approach() Entrance {
	m, err := connect()
	return Entrance{m, err}
}

// Enter caps this process and all that it starts. The session as a whole gets
// total, and this run no more than own. An error says what could not be set up;
// whatever could be is in force.
func (e Entrance) Enter(total, own policy.Caps) error {
	session, all, run := currentSession(), limitsOf(total), limitsOf(own)
	run = limits{min(run.tasks, all.tasks), min(run.memory, all.memory), all.swap}
	failed := errors.Join(os.Setenv(marker, session.String()), gateGh())
	err := e.err
	if err == nil {
		err = e.manager.enterScope(session, all, run)
	}
	if err == nil {
		return failed
	}
	if !errors.Is(err, errNoManager) {
		err = fmt.Errorf("only the number of processes is capped, since systemd gave no scope: %w", err)
		failed = errors.Join(failed, err)
	}
	if err := limitProcesses(run.tasks); err != nil {
		failed = errors.Join(failed, fmt.Errorf("the number of processes is not capped: %w", err))
	}
	return failed
}

// limitProcesses allows the user tasks more than they have now. The hard limit falls too, so nothing inside
// can raise it. In a container the kernel also counts the user's tasks outside it, which cannot be seen here.
func limitProcesses(tasks uint64) error {
	var now unix.Rlimit
	present, err := userTasks()
	if err = errors.Join(err, unix.Getrlimit(unix.RLIMIT_NPROC, &now)); err != nil {
		return err
	}
	limit := min(present+tasks, now.Cur)
	return unix.Setrlimit(unix.RLIMIT_NPROC, &unix.Rlimit{Cur: limit, Max: limit})
}

// Describe says what would cap a command here, and what that leaves uncapped.
func Describe(caps policy.Caps) (inForce, uncapped string) {
	l := limitsOf(caps)
	err := checkManager()
	if err == nil {
		return fmt.Sprintf("a systemd scope: each agent session gets %d tasks, %s of memory and %s of swap",
			l.tasks, size(l.memory), size(l.swap)), ""
	}
	uncapped = "The rlimit caps neither memory nor root, and each run gets its own headroom."
	if os.Getuid() == 0 {
		uncapped += " You are root, so nothing is capped."
	}
	return fmt.Sprintf("an rlimit: RLIMIT_NPROC allows %d more tasks than you are running, since %v",
		l.tasks, err), uncapped
}
