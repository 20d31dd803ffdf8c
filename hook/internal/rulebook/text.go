package rulebook

import (
	_ "embed"
	"strings"

	"github.com/safegh/safegh/internal/handoff/form"
)

//go:embed block.txt
var blockSource string

// rulebookText is safegh's block in AGENTS.md. Every session reads it, so it is short.
// The form is fenced, so that it is not taken for a Resume block.
func rulebookText() string { return strings.Replace(blockSource, "@FORM@", form.Resume, 1) }

// skillText serves every agent, since several read both folders of skills. Its last
// three keys are Claude Code's. There allowed-tools only spares a prompt, and what
// limits the tools is the subagent that the skill runs in.
//
//go:embed skill.txt
var skillText string

// subagentText leaves out the shell, which no setting of a subagent's limits to one command.
//
//go:embed subagent.txt
var subagentText string
