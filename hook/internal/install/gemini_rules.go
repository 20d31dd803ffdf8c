package install

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/safegh/safegh/hook/internal/settings"
)

func allowGemini(j *job) {
	if j.Project { // where a twin that allows could outrank a colleague's policy
		j.note("Gemini CLI ignores a project's policies, so the allow rules come only with: safegh install gemini")
		return
	}
	rules := geminiRules(j)
	if !slices.ContainsFunc(rules, geminiRule.restrictsSafegh) { // this list outranks most policies
		j.twinList(geminiList("allowed").allowing())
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
	f.SetBlock("# %s", geminiTwins(j, rules, f.Block())+rule+"]\n")
	f.Get() // the user's own part may not be TOML, or may clash with this
}

// A geminiRule is one of the user's, and the file that holds it.
type geminiRule struct {
	object
	source *settings.File
}

func (r geminiRule) allows() bool { return r.object["decision"] == "allow" }

func (r geminiRule) priority() int64 {
	priority, _ := r.object["priority"].(int64)
	return priority
}

// restrictsSafegh reports whether the user has written it against safegh itself.
func (r geminiRule) restrictsSafegh() bool {
	commands := strings.Join(r.Texts("commandPrefix", "commandRegex", "argsPattern"), " ")
	return !r.allows() && strings.Contains(commands, "safegh")
}

// geminiRules returns the user's rules, without those in safegh's block.
func geminiRules(j *job) (rules []geminiRule) {
	for _, source := range j.ruleFiles(filepath.Join(j.Home(), "policies"), ".toml") {
		var policy map[string]any
		if toml.Unmarshal([]byte(strings.Replace(source.Text(), source.Block(), "", 1)), &policy) != nil {
			continue // ruleFiles has named it
		}
		for _, rule := range object(policy).Objects("rule") {
			rules = append(rules, geminiRule{rule, source})
		}
	}
	return rules
}

// geminiTwins returns the user's rules for gh, respelled.
func geminiTwins(j *job, rules []geminiRule, block string) (twins string) {
	for _, rule := range rules {
		twin, commands := geminiTwin(rule.object)
		text, err := toml.Marshal(object{"rule": []object{twin}})
		outranked := func(other geminiRule) bool { return other.restrictsSafegh() && other.priority() <= rule.priority() }
		loosens := rule.allows() && (slices.ContainsFunc(rules, outranked) || mayAllowRunner(twin))
		if len(commands) == 0 || err != nil || loosens {
			continue
		}
		twins += string(text) + "\n"
		described := rule.Text("decision") + " for " + strings.Join(commands, ", ")
		switch {
		case strings.Contains(block, string(text)):
		case rule.allows():
			j.twinnedAllow(rule.source, described)
		default:
			j.twinned(rule.source, described)
		}
	}
	return twins
}

// mayAllowRunner reports whether a twin's expression does not end the program's name, as in "safegh.*".
// It would then match safegh-run, which runs anything.
func mayAllowRunner(twin object) bool {
	expression := twin.Text("commandRegex", "argsPattern")
	endsName := regexp.MustCompile(`safegh(?:\|[\w-]+)*\)?(?: |\\s)`)
	return len(endsName.FindAllString(expression, -1)) < strings.Count(expression, "safegh")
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
