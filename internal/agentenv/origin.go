package agentenv

import (
	"os"

	"github.com/safegh/safegh/internal/journal"
)

// Origin names the agent and its session for the journal.
func (a Agent) Origin() journal.Origin { return journal.Origin{Session: a.Session, Agent: a.Name} }

// CurrentOrigin names the agent, the session and the folder of this process.
func CurrentOrigin() journal.Origin {
	origin := Current().Origin()
	origin.Dir, _ = os.Getwd() // a folder that has been removed has no name
	return origin
}
