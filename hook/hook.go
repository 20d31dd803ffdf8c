// Package hook judges a coding agent's tool calls before they run, and installs
// itself in the agents.
//
// [Run] answers one event. An adapter turns the agent's payload into a neutral
// call, the rules judge that, and the adapter words the decision. The hook never
// answers "allow", which would skip the user's own permission rules. It stops an
// agent's mistakes and is no sandbox: it cannot see inside scripts or programs.
package hook

import (
	"context"
	"io"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/effects"
	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/judge"
	"github.com/safegh/safegh/hook/internal/lifecycle"
	"github.com/safegh/safegh/hook/internal/rules"
	"github.com/safegh/safegh/internal/decision"
)

// Run reads one event of an agent's from in and writes the answer to out. eventName
// may be empty. An error means that there is no such agent, or that out failed.
func Run(agentName, eventName string, in io.Reader, out io.Writer) error {
	return judge.Run(agentName, eventName, in, out, decide)
}

func decide(ctx context.Context, e event.Event) (*Decision, bool) {
	lifecycle.Handle(ctx, e)
	return effects.Apply(ctx, e, rules.Judge(ctx, e, lookups())), true
}

// AgentNames returns the names by which commands take the agents.
func AgentNames() []string { return agents.Names() }

// A Decision is a rule's answer: its Verdict, the Rule's name, the Reason, and Hints at the ways on.
type Decision = decision.Decision

// A Verdict says what happens to a tool call.
type Verdict = decision.Verdict

// The verdicts that the hook gives.
const (
	Deny = decision.Deny
	Ask  = decision.Ask
	Warn = decision.Warn
)
