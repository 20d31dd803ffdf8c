package event

import (
	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/journal"
)

// Origin says where the event came from, for the journal.
func (e Event) Origin() journal.Origin {
	return journal.Origin{Session: e.Session, Agent: e.Agent, Dir: e.Dir, Branch: checkout.BranchIn(e.Dir)}
}
