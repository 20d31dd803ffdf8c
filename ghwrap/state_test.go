package ghwrap_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/lock"
)

const stateDir = "~/.local/state/safegh"

func TestTwelveCommandsAtOnce(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Must(`for n in {1..12}; do safegh issue comment 1 --body "Run $n of twelve." >>out 2>&1 & done; wait`)
	log := m.Must("safegh log")
	if arrived, sent := len(m.Arrived()), strings.Count(log, "\tsent\taddComment\t"); arrived != 12 || sent != 12 || strings.Count(log, "\n") != 12 {
		t.Errorf("%d writes arrived, and the journal is:\n%s", arrived, log)
	}
}

func TestKilledWhileAWriteIsOut(t *testing.T) {
	m := scenario.NewMachine(t)
	m.GitHub.Inject(fakegithub.Fault{Query: "addComment", After: true, Hang: true})
	cmd := m.Bash("exec " + scenario.Comment + " >out 2>&1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	scenario.Check(t, cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for len(m.Arrived()) == 0 {
		select {
		case err := <-ended:
			t.Fatalf("it ended before its write arrived: %v", err)
		case <-time.After(5 * time.Millisecond):
		}
	}
	scenario.Check(t, syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL))
	<-ended
	if log := m.Must("safegh log"); !strings.Contains(log, "\tunknown\taddComment\tacme/widgets#7\t") {
		t.Errorf("the journal is:\n%s", log)
	}
	m.Must(scenario.CommentOn + "$OWN_PR") // the ID that it had read is still seen, and no lock is left
}

func TestDamagedStateOpensNothing(t *testing.T) {
	const seenFile = stateDir + "/seen-ids.v1"
	scenarios := []scenario.Case{
		{Name: "seen IDs cut short", Before: scenario.SeeOwn + "; printf abc >" + seenFile, Line: scenario.CommentOn + "$OWN_PR", Rule: "unseen-id"},
		{
			Name:   "seen IDs overwritten",
			Before: scenario.SeeOwn + `; head -c 9000000 /dev/zero | LC_ALL=C tr '\0' '\377' >` + seenFile,
			Line:   scenario.CommentOn + "$OWN_PR",
			Rule:   "unseen-id",
		},
		{
			Name:   "grants cut short",
			Before: `mkdir -p ~/.config/safegh; printf '{"version":1,"grants":[{"admin":true' >~/.config/safegh/grants.json`,
			Line:   scenario.Comment,
			Rule:   "bad-policy",
		},
	}
	// A limit on the size of files stands in for a full disk.
	const full = "ulimit -f 8; "
	scenarios = append(scenarios,
		scenario.Case{
			Name: "no room for the journal", Before: "mkdir -p " + stateDir + "; seq 9000 >" + stateDir + "/journal.jsonl",
			Line: full + "safegh label create urgent", Rule: "bad-state", Says: scenario.Says("file too large"),
		},
		scenario.Case{
			Name: "no room for seen IDs", Line: full + "safegh pr view 7 >out && " + scenario.Comment,
			Rule: "bad-state", Says: scenario.Says("file too large"),
		})
	scenario.Run(t, scenarios)
}

// holdLocks does what a safegh does that is stopped while it writes to the state.
func holdLocks(m *scenario.Machine) {
	dir := filepath.Join(m.Home, ".local/state/safegh")
	scenario.Check(m.T, os.MkdirAll(dir, 0o700))
	for _, name := range []string{"journal.jsonl.lock", "seen-ids.v1.lock"} {
		held, err := lock.Take(m.T.Context(), filepath.Join(dir, name), time.Second)
		scenario.Check(m.T, err)
		m.T.Cleanup(func() { _ = held.Close() })
	}
}

func TestAStoppedSafeghHoldsTheLocks(t *testing.T) {
	const label = "safegh api repos/acme/widgets/labels -f name=urgent"
	scenario.Run(t, []scenario.Case{
		{Name: "a read goes on", Setup: holdLocks, Line: "safegh pr view 7", Says: scenario.Says("Cache widgets")},
		{Name: "a write gives up", Setup: holdLocks, Line: label, Rule: "bad-state", Says: scenario.Says("holds the lock", "continued or ended")},
		{Name: "a signal ends the wait", Setup: holdLocks, Line: label + " & sleep 1; kill $!; wait $!", Code: 143, Omits: scenario.Says("bad-state")},
	})
}
