package install

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/settings"
)

// allowOpenCode adds rules only where the shell asks: without rules OpenCode allows
// every command. The last match wins, so they go right after the rule for all
// commands, and each of the user's narrower rules still has the last word.
func allowOpenCode(j *job) {
	names := []string{"opencode.json", "opencode.jsonc"}
	layers := j.layers(names, nil) // in the order in which they are merged
	if j.Project {
		layers = j.layers(names, names)
	}
	own := layers[len(layers)-len(names):]
	for _, f := range own {
		if twinOpenCode(j, f); f.Err() != nil {
			f.Refuse(nil)
		}
	}
	var decides *settings.File
	for _, f := range layers {
		if shellDefault(f) != nil {
			decides = f
		}
	}
	if decides == nil || shellDefault(decides) == "allow" {
		return
	}
	if shellDefault(decides) == "deny" {
		j.note("%s denies each command that it does not list, so no allow rule was added. You can list these: %s.", decides.Path, strings.Join(j.prefixes(), ", "))
		return
	}
	f := decides
	if !slices.Contains(own, f) {
		if f = own[0]; own[1].Text() != "" {
			f = own[1]
		}
	}
	for _, earlier := range layers[:slices.Index(layers, f)] {
		for _, pattern := range earlier.Keys("permission", "bash") {
			if earlier.Get("permission", "bash", pattern) != "allow" && mayCoverSafegh(pattern) {
				j.note("%s has its own rule for %q, which rules in %s would override, so none was added.", earlier.Path, pattern, f.Path)
				return
			}
		}
	}
	bash, previous := settings.Path{"permission", "bash"}, "*"
	f.Spread(bash[:1], "*")
	f.Spread(bash, "*")
	for _, prefix := range j.prefixes() {
		if rule := bash.To(prefix + " *"); f.Get(rule...) == nil {
			f.DefaultAfter(previous, rule, "allow")
			previous = prefix + " *"
		}
	}
}

// shellDefault returns what a config does with a command that no narrower rule matches, or nil.
func shellDefault(f *settings.File) any {
	for _, path := range []settings.Path{{"permission", "bash", "*"}, {"permission", "bash"}, {"permission", "*"}, {"permission"}} {
		if action, ok := f.Get(path...).(string); ok {
			return action
		}
	}
	return nil
}

// mayCoverSafegh reports whether a narrower pattern than "*", or its twin, can match a safegh command.
func mayCoverSafegh(pattern string) bool {
	pattern, _ = twinOf(pattern)
	wildcard := strings.IndexAny(pattern, "*?")
	return strings.HasPrefix(pattern, "safegh") || pattern != "*" && wildcard >= 0 && strings.HasPrefix("safegh", pattern[:wildcard])
}

// twinOpenCode puts a twin right after each rule that restricts gh, and after each
// later exception. Only a denial may follow a restriction that the user wrote for safegh.
func twinOpenCode(j *job, f *settings.File) {
	bash := settings.Path{"permission", "bash"}
	var twins []string
	ghRestricted, safeghRestricted := false, false
	for _, pattern := range f.Keys(bash...) {
		action, _ := f.Get(bash.To(pattern)...).(string)
		twin, ok := twinOf(pattern)
		if !ok {
			safeghRestricted = safeghRestricted || strings.HasPrefix(pattern, "safegh") && action != "allow" && !slices.Contains(twins, pattern)
			continue
		}
		if ghRestricted = ghRestricted || action != "allow"; !ghRestricted || action == "" || safeghRestricted && action != "deny" {
			continue
		}
		path := bash.To(twin)
		if twins = append(twins, twin); f.Added(path) && f.Get(path...) != action {
			f.Remove(path)
		}
		if f.Get(path...) == nil {
			f.DefaultAfter(pattern, path, action)
			j.twinned(f, action+" for "+twin)
		}
	}
}
