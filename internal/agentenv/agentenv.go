// Package agentenv tells from the environment which coding agent a process runs under, and
// which of that agent's settings lifts a limit of its sandbox.
//
// Any command can set these variables, so the answers serve for messages and records, never for policy.
package agentenv

import (
	"os"
	"slices"
)

// The agents whose sandboxes are known, by their names in "safegh install".
const (
	Claude = "claude"
	Codex  = "codex"
	Gemini = "gemini"
)

// An Agent is the one that a process runs under. It is zero if there is no sign of any.
type Agent struct {
	Name            string // as in "safegh install"
	Session         string // the agent's own name for it, if it gives one
	SessionVariable string // which holds that
}

type signs struct {
	name     string
	sessions []string // the variables that name its session
	others   []string // those that only show the agent, or its sandbox
}

// known is filled in by each agent's own file, and so is in the order of their names.
var known []signs

// Current returns the agent of this process. One that names its session comes before one that does not.
func Current() Agent {
	for _, agent := range known {
		if at := slices.IndexFunc(agent.sessions, isSet); at >= 0 {
			variable := agent.sessions[at]
			return Agent{Name: agent.name, Session: os.Getenv(variable), SessionVariable: variable}
		}
	}
	for _, agent := range known {
		if slices.ContainsFunc(agent.others, isSet) {
			return Agent{Name: agent.name}
		}
	}
	return Agent{}
}

func isSet(variable string) bool { return os.Getenv(variable) != "" }

// SessionVariables returns all in which agents name their session to a command.
func SessionVariables() (variables []string) {
	for _, agent := range known {
		variables = append(variables, agent.sessions...)
	}
	return variables
}
