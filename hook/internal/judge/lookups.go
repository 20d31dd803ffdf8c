package judge

import (
	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/rules"
	"github.com/safegh/safegh/internal/handoff/form"
	"github.com/safegh/safegh/internal/shellprefix"
)

// CheapLookups returns those of the rules' lookups that need neither gh's configuration nor the network.
func CheapLookups() rules.Lookups {
	return rules.Lookups{
		CheckpointForm: form.Resume,
		SettingsFiles: func(root string) (files []rules.SettingsFile) {
			for _, file := range agents.SettingsFiles(root) {
				files = append(files, rules.SettingsFile(file))
			}
			return files
		},
		CountHooks:      agents.CountHooks,
		CountToolEvents: agents.CountToolEvents,
		DisablesHooks:   agents.DisablesHooks,
		PrefixVariable:  shellprefix.Variable,
		PrefixInText:    agents.PrefixInText,
		Contained:       agents.Contained,
	}
}
