package install

import (
	"fmt"
	"strings"

	"github.com/safegh/safegh/hook/internal/loose"
	"github.com/safegh/safegh/hook/internal/settings"
)

// tomlBlock is the registry of a TOML file that has groups of entries as arrays of tables.
// safegh's are in its block, at the end.
type tomlBlock struct{ *entries }

func (b tomlBlock) add(j *job, f *settings.File) {
	var tables []string
	for _, name := range j.eventNames() {
		h := b.entry(j, name).(object)["hooks"].([]handler)[0]
		// A string in JSON is one in TOML too.
		table := fmt.Sprintf("[[hooks.%[1]s]]\n[[hooks.%[1]s.hooks]]\ntype = %[2]q\ncommand = %[3]s\ntimeout = %[4]d\n",
			name, h.Type, loose.Marshal(h.Command), h.Timeout)
		if h.OnFailure != "" {
			table += fmt.Sprintf("onFailure = %q\n", h.OnFailure)
		}
		tables = append(tables, table)
	}
	f.SetBlock("# %s", strings.Join(tables, "\n"))
	f.Get() // the rest of the file may clash with these tables
}

func (tomlBlock) remove(_ *job, f *settings.File) { f.Undo(nil) }
