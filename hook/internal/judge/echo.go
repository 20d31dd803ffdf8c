package judge

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"time"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/session"
	"github.com/safegh/safegh/internal/decision"
)

// isEcho reports whether the same event has just come by another entry, as it can when both the administrator
// and the user register the hook. An echo is not counted, journaled or greeted. It can still be denied:
// no file proves that the agent runs the other entry, or obeys it.
func isEcho(agent *agents.Agent, e event.Event, payload []byte) (echo bool) {
	canEcho := e.Kind == event.BeforeTool || e.Kind == event.SessionStart
	if !canEcho || e.Channel == "" || !agent.RegisteredTwice() {
		return false
	}
	// With the program in the digest, safegh does not take what safegh-hook hands over for an echo.
	digest := fmt.Sprintf("%x", sha256.Sum256(append([]byte(os.Args[0]), payload...)))
	err := session.Update(e, func(s *session.State) {
		maps.DeleteFunc(s.Heard, func(_ string, at time.Time) bool { return time.Since(at).Abs() > deadline })
		if _, echo = s.Heard[digest]; echo {
			delete(s.Heard, digest)
			return
		}
		if s.Heard == nil {
			s.Heard = map[string]time.Time{}
		}
		s.Heard[digest] = time.Now()
	})
	return echo && err == nil
}

func withoutWarning(d *decision.Decision) *decision.Decision {
	if d != nil && d.Verdict == decision.Warn {
		return nil
	}
	return d
}
