package agents

import (
	"cmp"
	"path/filepath"
	"runtime"

	"github.com/safegh/safegh/internal/realpath"
)

// managedFiles says where an agent reads the settings of the machine's administrator.
type managedFiles struct {
	dir      string
	macOSDir string   // if it differs
	hook     string   // the file in which the hook is registered
	others   []string // patterns for the files that can register it too, or switch it off
}

func (m managedFiles) path(name string) string {
	if runtime.GOOS == "darwin" {
		return filepath.Join(cmp.Or(m.macOSDir, m.dir), name)
	}
	return filepath.Join(m.dir, name)
}

// ManagedFile returns the administrator's file in which the hook is registered, or "" if the agent has none.
func (a *Agent) ManagedFile() string { return a.managed.path(a.managed.hook) }

// ManagedPatterns returns patterns for the administrator's other files. A later file overrides an earlier one.
func (a *Agent) ManagedPatterns() (patterns []string) {
	for _, name := range a.managed.others {
		patterns = append(patterns, a.managed.path(name))
	}
	return patterns
}

// RegisteredTwice reports whether both the administrator's file and the user's register the hook.
func (a *Agent) RegisteredTwice() bool {
	registers := func(path string) bool { return CountHooks(realpath.Text(path)) > 0 }
	return a.ManagedFile() != "" && registers(a.ManagedFile()) && registers(filepath.Join(a.Home(), a.UserFiles[0]))
}
