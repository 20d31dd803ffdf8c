package install

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/ghlink"
	"github.com/safegh/safegh/hook/internal/loose"
	"github.com/safegh/safegh/hook/internal/settings"
	"github.com/safegh/safegh/internal/realpath"
)

// Codex's approvals go by position, so removing the hook unapproves those after it.
func init() { setups[&agents.Codex] = &codexSetup }

var codexSetup = setup{
	title:    "Codex",
	programs: []string{"codex"},
	registry: &entries{
		handler: handler{Type: "command", Timeout: timeoutSeconds, OnFailure: "block"},
		grouped: true, positional: true, endTimeout: 3,
	},
	rejects:   []settings.Liberty{settings.ByteOrderMark, settings.Comment, settings.TrailingComma},
	allow:     allowCodex,
	sandbox:   &codexSandbox,
	link:      linkCodex,
	obstacles: codexObstacles,

	unlinkProject: unlinkCodexProject,
	faults:        codexFaults,
	managed:       managedSetup{only: "allow_managed_hooks_only", pin: settings.Path{"features", "hooks"}},
}

var codexBashEnv = settings.Path{"shell_environment_policy", "set", "BASH_ENV"}

// linkCodex has each bash that Codex starts run the script. Setting PATH itself would freeze the user's.
// Only bash reads the variable, so a user of zsh has the link only in bash scripts.
func linkCodex(j *job, script string) (obstacle string) {
	if j.Project {
		return "only your own settings can name the link. This adds it there: safegh install codex"
	}
	const variable = "BASH_ENV"
	path, config := codexBashEnv, j.userFile(j.UserFiles[1])
	for _, value := range []any{os.Getenv(variable), config.Get(path...)} {
		if other, _ := value.(string); other != "" && filepath.Dir(other) != ghlink.Dir() {
			return variable + " already names " + other
		}
	}
	if config.Err() != nil {
		return config.Path + " cannot be read"
	}
	config.Default(path, script)
	return ""
}

// unlinkCodexProject takes out the script of one machine, which an earlier release named in a checkout.
func unlinkCodexProject(j *job) {
	config := j.file("", j.ProjectFiles[1])
	if script, _ := config.Get(codexBashEnv...).(string); strings.Contains(script, "/safegh/path/codex-") {
		config.Remove(codexBashEnv)
	}
}

func codexObstacles(j *job, found []registration) []Obstacle {
	hooks, config := j.hookFile(), j.userFile("config.toml")
	// The administrator's config.toml gives defaults, and requirements.toml has the last word.
	managed := j.managedFiles()
	layers := slices.Concat(managed[1:], j.layers(j.UserFiles[1:], j.ProjectFiles[1:]), managed[:1])
	obstacles := switchedOff(layers, false, "features", "hooks")
	if j.Managed || len(found) == 0 { // nothing needs approval
		return obstacles
	}
	if err := config.Err(); err != nil {
		return append(obstacles, Obstacle{"Codex's approvals cannot be read: " + err.Error(), "Correct that file."})
	}
	if j.Project && config.Get("projects", j.Checkout, "trust_level") != "trusted" {
		obstacles = append(obstacles,
			Obstacle{"Codex does not trust this project", "Start codex here, and trust the folder."})
	}
	if slices.ContainsFunc(found, func(r registration) bool { return !codexApproved(config, hooks, r) }) {
		obstacles = append(obstacles, Obstacle{"Codex skips a hook, without a word, until it is approved",
			"Start codex, enter /hooks and approve safegh's."})
	}
	return obstacles
}

// codexApproved reports whether config holds the hash of the entry as it is now, at the place where it is now.
func codexApproved(config, hooks *settings.File, r registration) bool {
	name := strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(r.event, "_$0"))
	h := object{"async": false, "timeout": 600}
	written, _ := hooks.Get(r.path...).(map[string]any)
	maps.Copy(h, written)
	identity := object{"event_name": name, "hooks": []object{h}}
	if matcher := hooks.Get(r.path[:3].To("matcher")...); matcher != nil {
		identity["matcher"] = matcher
	}
	hash := fmt.Sprintf("sha256:%x", sha256.Sum256(loose.Marshal(identity)))
	dir := realpath.Of(filepath.Dir(hooks.Path))
	spellings := []string{hooks.Path, filepath.Join(dir, filepath.Base(hooks.Path))}
	return slices.ContainsFunc(spellings, func(path string) bool {
		group, place := r.path[2], r.path[4]
		state, _ := config.Get("hooks", "state", fmt.Sprintf("%s:%s:%d:%d", path, name, group, place)).(map[string]any)
		return state["trusted_hash"] == hash && state["enabled"] != false
	})
}

var codexHooks = hookShape{
	grouped: true, mayLackHooks: true,
	types:    map[string][]string{"command": {"command"}, "mcp_tool": {"server", "tool"}, "prompt": nil, "agent": nil},
	optional: fields{"timeout": aCount, "async": aSwitch, "statusMessage": aText},
}

// codexFaults looks only at the events that Codex knows, since it passes over the others.
func codexFaults(_ *job, f *settings.File, top map[string]any) []string {
	faults := append(fields{"hooks": anObject}.check(nil, top), codexHooks.check(top,
		"PreToolUse", "PermissionRequest", "PostToolUse", "PreCompact", "PostCompact", "SessionStart", "SessionEnd",
		"UserPromptSubmit", "SubagentStart", "SubagentStop", "Stop", "Interrupt")...)
	if filepath.Ext(f.Path) == ".toml" {
		return faults
	}
	for _, key := range slices.Sorted(maps.Keys(top)) {
		if key != "hooks" && key != "description" {
			faults = append(faults, fmt.Sprintf("of the key %q", key))
		}
	}
	return faults
}
