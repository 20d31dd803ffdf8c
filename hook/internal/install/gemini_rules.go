package install

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

func allowGemini(j *job) {
	if j.Project {
		j.note("Gemini CLI ignores a project's policies, so the allow rules come only with: safegh install gemini")
		return
	}
	f := j.userFile("policies/safegh.toml")
	// The lowest priority is above Gemini CLI's defaults, and leaves the user's own rules in force.
	rule := "[[rule]]\ntoolName = \"run_shell_command\"\ndecision = \"allow\"\npriority = 0\n"
	if j.AllowAll = j.AllowAll || strings.Contains(f.Block(), allowAllComment); j.AllowAll {
		rule = allowAllComment + rule
	}
	rule += "commandPrefix = [\n"
	for _, prefix := range j.prefixes() {
		rule += `  "` + prefix + "\",\n"
	}
	f.SetBlock("# %s", geminiTwins(j, f.Block())+rule+"]\n")
	f.Get() // the user's own part may not be TOML, or may clash with this
}

// geminiTwins returns the user's rules for gh, respelled, if one of them restricts it.
// Those that allow it are then its exceptions.
func geminiTwins(j *job, block string) (twins string) {
	restricted := false
	for _, source := range j.ruleFiles(filepath.Join(j.Home(), "policies"), ".toml") {
		policy, _ := source.Get().(map[string]any)
		for _, rule := range object(policy).Objects("rule") {
			twin, commands := geminiTwin(rule)
			text, err := toml.Marshal(object{"rule": []object{twin}})
			if len(commands) == 0 || err != nil {
				continue
			}
			twins += string(text) + "\n"
			if rule["decision"] == "allow" {
				continue
			}
			restricted = true
			if !strings.Contains(block, string(text)) {
				j.twinned(source, rule.Text("decision")+" for "+strings.Join(commands, ", "))
			}
		}
	}
	if !restricted {
		return ""
	}
	return twins
}

// geminiTwin returns a rule for safegh, and its commands. There are none unless rule is about gh.
func geminiTwin(rule object) (twin object, commands []string) {
	twin = maps.Clone(rule)
	for _, prefix := range rule.Texts("commandPrefix") {
		if respelled, ok := twinOf(prefix); ok {
			commands = append(commands, respelled)
			twin["commandPrefix"] = slices.Clone(commands)
		}
	}
	program := regexp.MustCompile(`(?P<before>^|[\^(|:"]|\\b)gh(?P<after>$|[^\w-])`)
	for _, key := range []string{"commandRegex", "argsPattern"} {
		respelled := program.ReplaceAllString(rule.Text(key), "${before}safegh${after}")
		if respelled != rule.Text(key) {
			commands, twin[key] = append(commands, respelled), respelled
		}
	}
	return twin, commands
}
