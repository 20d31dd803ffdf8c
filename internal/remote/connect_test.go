package remote_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func listening(t *testing.T) *scenario.Machine {
	m := scenario.NewMachine(t)
	m.Listen(scenario.AllowAcme...)
	return m
}

func TestGhGitAndSafeghGoThroughTheAddress(t *testing.T) {
	m := scenario.NewMachine(t)
	_, err := m.ServeGit("acme/widgets", "stranger/widgets")
	scenario.Check(t, err)
	m.Listen(scenario.AllowAcme...)
	m.Must(`rm -f "$SOCKET" 2>/dev/null; gh issue create -t One -b first && safegh issue create -t Two -b second`)
	m.Must("git fetch && git push origin HEAD:refs/heads/topic")
	m.Expect("gh issue create -R stranger/widgets -t One -b first", 1, "refused (foreign-owner)")
	m.Expect("safegh issue create -R stranger/widgets -t Two -b second", 3, "refused (foreign-owner)")
	m.Expect("git push https://github.com/stranger/widgets HEAD:refs/heads/topic", 1, "refused (foreign-owner)")
	entries := m.BrokersJournal()
	if len(entries) != 6 {
		t.Errorf("the journal has %+v", entries)
	}
	for _, e := range entries {
		if e.Client != "builder" {
			t.Errorf("%+v does not name the client", e)
		}
	}
	scenario.ExpectText(t, m.AsBroker("safegh log | cut -f7-"), "client builder")
	scenario.ExpectText(t, m.AsBroker("safegh log show "+entries[0].ID), "builder")
}
