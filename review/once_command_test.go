package review_test

import (
	"fmt"
	"os"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

const (
	oneInline = "safegh pr inline 7 --path widget.go --line 42 --body 'This can be nil.'"
	oneBatch  = "safegh pr reply 7 --batch rows"
	askOnce   = "{ safegh pr wait 7 --request copilot --timeout 0; test $? = 8; }"
)

var twoRows = rows(`{"match": "nil dereference", "body": "Guarded.", "resolve": true}`, `{"path": "cache.go", "body": "Bounded."}`)

// atOnce runs line so many times, and fails if any of them does.
func atOnce(times int, line string) string {
	return fmt.Sprintf(`for i in {1..%d}; do %s & jobs+=($!); done; for job in ${jobs[@]}; do wait $job || exit; done`, times, line)
}

func TestCommandsAtOnce(t *testing.T) {
	// With this delay, all have read before any has written.
	slow := func(m *scenario.Machine) { twoRows(m); m.GitHub.SetLatency(200 * time.Millisecond) }
	scenario.Run(t, []scenario.Case{
		{Name: "five replies", Setup: slow, Line: atOnce(5, reply), Writes: replyResolved, Says: scenario.Says("already replied")},
		{Name: "two batches", Setup: slow, Line: atOnce(2, oneBatch), Writes: replyResolved + " " + replied},
		{Name: "three reviews", Setup: slow, Line: atOnce(3, oneInline), Writes: "addPullRequestReview"},
		{Name: "three requests", Setup: slow, Line: atOnce(3, askOnce), Writes: "POST"},
		{Name: "two texts", Setup: slow, Line: atOnce(2, `safegh pr reply 7 --line 42 --body "Point $i."`), Writes: replied + " " + replied},
	})
}

// signalledInItsWrite starts a reply, and sends it the signal once the fake has had its write.
func signalledInItsWrite(m *scenario.Machine, signal syscall.Signal) {
	cmd := m.Bash("exec " + reply + " >out 2>&1")
	scenario.Check(m.T, cmd.Start())
	m.T.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
	sent := make(chan error, 1)
	scenario.AfterRequests(m, 1, replied, func() { sent <- cmd.Process.Signal(signal) })
	select {
	case err := <-sent:
		scenario.Check(m.T, err)
	case <-time.After(time.Minute):
		m.T.Fatal("the reply was never sent")
	}
}

// These mostly sleep, so they all run at once, however few the processors are.
func TestCommandsThatWait(t *testing.T) {
	t.Parallel()
	late := func(fault fakegithub.Fault) []fakegithub.Fault {
		fault.Status, fault.Late = 504, 5*time.Second
		return scenario.Faults(fault)
	}
	twice := func(line string) string { return line + "; test $? = 5 && " + line }
	stall := fakegithub.Fault{Stall: true, Times: fakegithub.Always}
	var all sync.WaitGroup
	for _, c := range []scenario.Case{
		{Name: "a reply lands late", Faults: late(fakegithub.Fault{Query: replied}), Line: twice(reply), Writes: replyResolved,
			Says: scenario.Says("already replied")},
		{Name: "a review lands late", Faults: late(fakegithub.Fault{Query: "addPullRequestReview"}), Line: twice(oneInline), Writes: "addPullRequestReview",
			Says: scenario.Says("already commented")},
		{Name: "a batch is interrupted, and run again", Setup: twoRows, Faults: scenario.Faults(fakegithub.Fault{Query: replied, Skip: 1, Status: 502}),
			Line: twice(oneBatch), Writes: replyResolved + " " + replied, Says: scenario.Says("stopped at line 2, after 1 of 2 rows")},
		{Name: "killed, and the reply lands late", Setup: func(m *scenario.Machine) {
			m.GitHub.Inject(fakegithub.Fault{Query: replied, Hang: true, Late: 5 * time.Second})
			signalledInItsWrite(m, syscall.SIGKILL)
		}, Line: reply, Writes: replyResolved, Says: scenario.Says("already replied")},
		{Name: "a signal ends the wait for a stopped holder", Setup: func(m *scenario.Machine) {
			m.GitHub.Inject(fakegithub.Fault{Query: replied, Hang: true})
			signalledInItsWrite(m, syscall.SIGSTOP)
		}, Line: "safegh pr threads || exit; " + reply + " & sleep 8; kill $!; wait $!", Code: 2, Says: scenario.Says("waiting for another safegh")},
		{Name: "a body that stalls", Faults: scenario.Faults(stall), Line: "safegh pr wait 7 --timeout 1s", Code: 8, Requests: 1,
			Says: scenario.Says("did not answer within 11s")},
	} {
		all.Go(func() { t.Run(c.Name, func(t *testing.T) { c.Run(scenario.NewSerialMachine(t)) }) })
	}
	all.Wait()
}

func TestOutputThatIsLost(t *testing.T) {
	cases := []scenario.Case{
		{Name: "a batch outlives its reader", Setup: twoRows, Line: "set -o pipefail; " + oneBatch + " | head -1", Code: 141,
			Writes: replyResolved + " " + replied, Says: scenario.Says("these writes of the same command were made")},
		{Name: "a read ends quietly", Line: "set -o pipefail; safegh pr threads --json path --jq 'repeat(1)' | head -1", Code: 141, Omits: scenario.Says("safegh")},
	}
	if _, err := os.Stat("/dev/full"); err == nil {
		full := scenario.Says("the output could not be printed", "no space left")
		for _, command := range []string{"pr digest", "pr threads --json path", "pr reply --help", "log --json", "version", "explain ls"} {
			cases = append(cases, scenario.Case{Line: "safegh " + command + " >/dev/full", Code: 1, Says: full})
		}
		cases = append(cases, scenario.Case{Line: reply + " >/dev/full", Code: 1, Writes: replyResolved, Says: scenario.Says("#discussion_r")})
	}
	scenario.Run(t, cases)
}
