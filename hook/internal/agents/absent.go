package agents

import (
	"strings"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/internal/decision"
)

// absence is for the user and the model alike. It has no character that JSON or a shell must escape.
const absence = "safegh is not on PATH, or is too old, so writes to GitHub are not checked as this repository " +
	"expects. Tell the user before making one. To install safegh, run make install in a clone of " +
	"https://github.com/safegh/safegh and restart the agent."

// WithoutSafegh returns what a checkout's entry prints at an event for a user who lacks safegh.
// It warns, as far as the agent has a way, and blocks nothing.
func (a *Agent) WithoutSafegh(eventName string) string {
	x := &Exchange{name: eventName, sender: a, dialect: a}
	x.Event.Kind, _ = a.kindOf(eventName)
	var answer object
	if x.Event.Kind == event.SessionStart || x.Event.Kind == event.BeforeTool {
		answer = a.answer(x, decision.Warn, absence)
	}
	return strings.TrimSpace(string(x.print(answer)))
}
