package main_test

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

const stateDir = "~/.local/state/safegh"

func TestTwelveCommandsAtOnce(t *testing.T) {
	m := newMachine(t)
	m.must(`for n in {1..12}; do safegh issue comment 1 --body "Run $n of twelve." >>out 2>&1 & done; wait`)
	log := m.must("safegh log")
	if arrived, sent := len(m.arrived()), strings.Count(log, "\tsent\taddComment\t"); arrived != 12 || sent != 12 || strings.Count(log, "\n") != 12 {
		t.Errorf("%d writes arrived, and the journal is:\n%s", arrived, log)
	}
}

func TestKilledWhileAWriteIsOut(t *testing.T) {
	m := newMachine(t)
	m.GitHub.Inject(fakegithub.Fault{Query: "addComment", After: true, Hang: true})
	cmd := m.bash("exec " + comment + " >out 2>&1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	check(t, cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for len(m.arrived()) == 0 {
		select {
		case err := <-ended:
			t.Fatalf("it ended before its write arrived: %v", err)
		case <-time.After(5 * time.Millisecond):
		}
	}
	check(t, syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL))
	<-ended
	if log := m.must("safegh log"); !strings.Contains(log, "\tunknown\taddComment\tacme/widgets#7\t") {
		t.Errorf("the journal is:\n%s", log)
	}
	m.must(commentOn + "$OWN_PR") // the ID that it had read is still seen, and no lock is left
}

func TestDamagedStateOpensNothing(t *testing.T) {
	const seenFile = stateDir + "/seen-ids.v1"
	scenarios := []scenario{
		{name: "seen IDs cut short", before: seeOwn + "; printf abc >" + seenFile, line: commentOn + "$OWN_PR", rule: "unseen-id"},
		{name: "seen IDs overwritten", before: seeOwn + `; head -c 9000000 /dev/zero | LC_ALL=C tr '\0' '\377' >` + seenFile, line: commentOn + "$OWN_PR", rule: "unseen-id"},
		{name: "grants cut short", before: `mkdir -p ~/.config/safegh; printf '{"version":1,"grants":[{"admin":true' >~/.config/safegh/grants.json`, line: comment, rule: "bad-policy"},
	}
	if _, err := os.Stat("/dev/full"); err == nil {
		const full = "mkdir -p " + stateDir + "; ln -s /dev/full "
		scenarios = slices.Concat(scenarios, []scenario{
			{name: "no room for the journal", before: full + stateDir + "/journal.jsonl", line: comment, rule: "bad-state", says: says("no space left")},
			{name: "no room for seen IDs", before: full + seenFile, line: "safegh pr view 7 >out && " + comment, rule: "bad-state", says: says("no space left")},
		})
	}
	runScenarios(t, scenarios)
}
