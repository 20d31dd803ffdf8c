package install

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/settings"
)

func init() { setups[&agents.Grok] = &grokSetup }

var grokSetup = setup{
	title:     "Grok",
	programs:  []string{"grok"},
	registry:  &entries{handler: handler{Type: "command", Timeout: timeoutSeconds}, grouped: true},
	rejects:   []settings.Liberty{settings.ByteOrderMark, settings.Comment, settings.TrailingComma},
	allow:     allowGrok,
	obstacles: grokObstacles,
	managed:   managedSetup{only: "allow_managed_hooks_only"},
	advice:    "Restart Grok. It runs a project's hooks only once you have entered /hooks-trust there.",
}

const grokUserConfig, grokProjectConfig = "config.toml", ".grok/config.toml"

func grokList(name string) ruleList {
	return ruleList{
		path: settings.Path{"permission", name}, tools: []string{"Bash"}, byPrefix: true,
		user: []string{grokUserConfig}, project: []string{grokProjectConfig},
	}
}

// allowGrok keeps to the form that the file has, since Grok ignores its "rules" once it has one of the three lists.
func allowGrok(j *job) {
	f, rules := j.file(grokUserConfig, grokProjectConfig), settings.Path{"permission", "rules"}
	allow := grokList("allow").allowing()
	lists := []ruleList{grokList("deny"), grokList("ask"), allow}
	hasList := slices.ContainsFunc(lists, func(list ruleList) bool { return f.Get(list.path...) != nil })
	if f.Get(rules...) != nil && !hasList {
		for _, pattern := range grokPatterns(j) {
			f.IncludeTable(rules, object{"action": "allow", "tool": "bash", "pattern": pattern})
		}
		j.twinTables(f, rules, "action")
		return
	}
	for _, pattern := range grokPatterns(j) {
		f.Include(allow.path, "Bash("+pattern+")")
	}
	for _, list := range lists {
		j.twinList(list)
	}
}

// grokPatterns match each allowed command with arguments, and alone. Grok takes a pattern for a prefix too.
// Version 1.0.41 stops at the end of a word, but by its manual "safegh log" would allow "safegh login".
// With its last letter in brackets a pattern matches only as a whole, either way.
func grokPatterns(j *job) (patterns []string) {
	for _, command := range j.prefixes() {
		last := len(command) - 1
		patterns = append(patterns, command+" *", command[:last]+"["+command[last:]+"]")
	}
	return patterns
}

func grokObstacles(j *job, _ []registration) (obstacles []Obstacle) {
	if j.Managed { // nothing switches the administrator's hooks off
		return nil
	}
	for _, o := range switchedOff(j.managedFiles(), true, "allowManagedHooksOnly") { // another spelling
		obstacles = append(obstacles, j.needsManaged(o.Problem))
	}
	disabled, ours := j.userFile("disabled-hooks"), "global/safegh:"
	if j.Project {
		ours = "project/safegh:"
	}
	isOurs := func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), ours) }
	if slices.ContainsFunc(strings.Split(disabled.Text(), "\n"), isOurs) {
		obstacles = append(obstacles, Obstacle{
			Problem: disabled.Path + " switches safegh's hook off", Fix: "Start grok, enter /hooks and enable it.",
		})
	}
	for _, f := range j.layers([]string{"requirements.toml", "managed_config.toml"}, nil) {
		for _, key := range []string{"allow_managed_hooks_only", "allowManagedHooksOnly"} {
			obstacles = append(obstacles, switchedOff([]*settings.File{f}, true, key)...)
		}
	}
	return obstacles
}
