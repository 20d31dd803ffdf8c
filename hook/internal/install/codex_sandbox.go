package install

import (
	"github.com/safegh/safegh/hook/internal/settings"
	"github.com/safegh/safegh/internal/xdg"
)

const codexSandboxTable = "sandbox_workspace_write"

var codexRoots = settings.Path{codexSandboxTable, "writable_roots"}

var codexSandbox = sandbox{key: codexRoots, files: codexSandboxFiles, inUse: codexOnline, more: noteCodexSandbox}

// codexConfigs returns the user's config.toml, and then the checkout's if there is a checkout.
func codexConfigs(j *job) []*settings.File { return j.layers(j.UserFiles[1:], j.ProjectFiles[1:]) }

// codexTargetConfigs leaves out the checkout's unless that is the target, so that it does not shape the user's.
func codexTargetConfigs(j *job) []*settings.File {
	if j.Project {
		return codexConfigs(j)
	}
	return codexConfigs(j)[:1]
}

// A checkout's list replaces the user's, so none is started, which would hide a colleague's.
func codexSandboxFiles(j *job) (counting []*settings.File, home *settings.File) {
	configs := codexTargetConfigs(j)
	user, home := configs[0], configs[len(configs)-1]
	switch {
	case j.Project && home.Get(codexRoots...) != nil:
	case lastSetting(configs, "default_permissions") != nil: // a profile takes the table's place
		return nil, nil
	case j.Project:
		return []*settings.File{user}, nil
	}
	return []*settings.File{home}, home
}

// codexOnline reports whether commands in the sandbox have a network.
func codexOnline(j *job) bool { return isOnline(codexTargetConfigs(j)) }

func isOnline(configs []*settings.File) bool {
	mode := lastSetting(configs, "sandbox_mode")
	writesWorkspace := mode == nil || mode == "workspace-write"
	hasProfile := lastSetting(configs, "default_permissions") != nil
	return writesWorkspace && !hasProfile && lastSetting(configs, codexSandboxTable, "network_access") == true
}

func noteCodexSandbox(j *job) {
	state := xdg.StateDir()
	counting, home := codexSandboxFiles(j)
	switch profile := lastSetting(codexTargetConfigs(j), "default_permissions"); {
	case profile != nil:
		j.note("safegh works in its sandbox if the permission profile %q lets commands write %s.", profile, state)
	case home == nil && !j.canWrite(counting, state):
		j.note("%s in %s lacks %s. This adds it: safegh install codex", codexRoots, counting[0].Path, state)
	}
}

// codexPrefixes returns how the command lines start that get an allow rule. Such a rule takes a command
// out of the sandbox, and one that stays inside needs no prompt, so a sandbox with a network gets none unasked.
func codexPrefixes(j *job) []string {
	configs := codexTargetConfigs(j)
	_, home := codexSandboxFiles(j)
	if own := configs[len(configs)-1:]; home != nil && isOnline(own) && !j.AllowAll {
		return nil
	}
	return j.prefixes()
}
