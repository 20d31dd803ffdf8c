package storetest

import (
	"path/filepath"
	"sync"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

const (
	inboxDir = stateDir + "/inbox.v1"
	approve  = "safegh inbox approve $HELD"
	// With this before it, a command can be killed.
	asVictim = "echo $$ >~/victim; exec "
)

// holding returns a machine on which foreignComment waits as $HELD. Only the inbox keeps it from arriving twice.
func holding(t *testing.T) *scenario.Machine {
	m := scenario.NewMachine(t)
	m.Policy("[rules]\nduplicate = 'off'")
	m.Expect(foreignComment, 3, "It is held as ")
	m.Setenv("HELD", m.Journal()[0].Held)
	return m
}

func expectApproval(m *scenario.Machine, line string, succeeds bool) {
	m.T.Helper()
	if r := m.AtTerminal(line, "y\n"); (r.Code == 0) != succeeds {
		m.T.Errorf("%s\n%s", line, r)
	}
}

// killAt has the fake carry out the nth request that holds text and withhold its answer, and kills the victim then.
func killAt(m *scenario.Machine, n int, text string) {
	m.GitHub.Reset()
	m.GitHub.Inject(fakegithub.Fault{Path: text, Skip: n - 1, After: true, Hang: true})
	scenario.AfterRequests(m, n, text, func() { m.Run("kill -9 $(cat ~/victim)") })
}

func TestADamagedItemIsNotSent(t *testing.T) {
	m := holding(t)
	refused := func() { expectApproval(m, approve, false) }
	whileDamaged(t, filepath.Join(m.Home, inboxDir, "*.json"), []garbling{{from: `"key"`, to: `"kez"`}}, refused)
	whileDamaged(t, filepath.Join(m.Home, inboxDir, "*.request"), []garbling{{from: "issues/1", to: "issues/2"}}, refused)
	expectArrived(m, "")
	expectApproval(m, approve, true)
	whileDamaged(t, filepath.Join(m.Home, inboxDir, "*.json"), []garbling{{from: `"status"`, to: `"statuz"`}}, refused)
	expectArrived(m, "POST")
}

func TestAnApprovalOnAFullDiskWaits(t *testing.T) {
	m := holding(t)
	expectApproval(m, noRoom+approve, false)
	expectArrived(m, "")
	expectApproval(m, approve, true)
	expectArrived(m, "POST")
}

// The approver is killed at each of its requests in turn, until that is the write itself.
func TestAnApproverKilledAtAnyRequestSendsOnce(t *testing.T) {
	m := holding(t)
	for n := 1; len(m.Arrived()) == 0 && n < 10; n++ {
		killAt(m, n, "/")
		expectApproval(m, asVictim+approve, false)
	}
	expectApproval(m, approve, false)
	expectArrived(m, "POST")
}

func TestApprovalsAtOnceSendOnce(t *testing.T) {
	m := holding(t)
	var approvers sync.WaitGroup
	for range 2 {
		approvers.Go(func() { m.AtTerminal(approve, "y\n") })
	}
	approvers.Wait()
	expectArrived(m, "POST")
}

func TestARepeatThatIsKilledLeavesNothingToApprove(t *testing.T) {
	m := holding(t)
	m.Policy("allow = ['stranger']\n[rules]\nduplicate = 'off'")
	m.GitHub.Inject(fakegithub.Fault{Path: "/comments", Status: 422})
	m.Expect(foreignComment, 1)
	m.Expect("safegh inbox wait --timeout 0 $HELD", 8, "still waiting")

	killAt(m, 1, "/comments")
	m.Run(asVictim + foreignComment + " >out 2>&1")
	expectApproval(m, approve, false)
	expectArrived(m, "POST")
}
