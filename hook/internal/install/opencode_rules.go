package install

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/settings"
)

// OpenCode's config maps patterns of commands to actions, under permission.bash. The last pattern
// that matches a command wins, and files are merged in order, so the place of a rule is part of its meaning.
const (
	allowAction  = "allow"
	denyAction   = "deny"
	everyCommand = "*"
)

// openCodeConfigs are the files of one level, the user's or a project's, in the order in which they are merged.
var openCodeConfigs = []string{"opencode.json", "opencode.jsonc"}

func shellRules() settings.Path { return settings.Path{"permission", "bash"} }

// allowOpenCode adds the twins, and then the allow rules if the shell asks before each command.
// Without any rule OpenCode allows every command.
func allowOpenCode(j *job) {
	layers := j.layers(openCodeConfigs, nil)
	if j.Project {
		layers = j.layers(nil, openCodeConfigs)
	}
	decider, action := shellDefault(layers)
	allowsAll := decider == nil || action == allowAction
	for _, f := range layers {
		restrictedEarlier := slices.ContainsFunc(layers[:slices.Index(layers, f)], func(earlier *settings.File) bool {
			_, found := restrictionOnSafegh(earlier)
			return found
		})
		dropOrphanedAllows(j, f)
		twinOpenCode(j, f, !allowsAll && !restrictedEarlier)
		if f.Err() != nil {
			f.Refuse(nil) // to have it reported
		}
	}

	if allowsAll {
		return
	}
	if action == denyAction {
		j.note("%s denies each command that it does not list, so no allow rule was added. You can list these: %s.",
			decider.Path, strings.Join(j.prefixes(), ", "))
		return
	}

	f := fileForAllowRules(layers, decider)
	for _, earlier := range layers[:slices.Index(layers, f)] {
		if pattern, found := restrictionOnSafegh(earlier); found {
			j.note("%s has its own rule for %q, which rules in %s would override, so none was added.",
				earlier.Path, pattern, f.Path)
			return
		}
	}
	addAllowRules(f, j.prefixes())
	for _, own := range j.layers(openCodeConfigs, nil) {
		if pattern, found := restrictionOnSafegh(own); found && j.Project {
			j.note("%s has its own rule for %q, which the rules in %s can override here.", own.Path, pattern, f.Path)
		}
	}
}

// shellDefault returns what happens to a command that no narrower rule matches, and the file that says so, or nil.
func shellDefault(layers []*settings.File) (decider *settings.File, action string) {
	narrowestFirst := []settings.Path{
		{"permission", "bash", everyCommand},
		{"permission", "bash"},
		{"permission", "*"},
		{"permission"},
	}
	for _, f := range slices.Backward(layers) {
		for _, path := range narrowestFirst {
			if action, ok := f.Get(path...).(string); ok {
				return f, action
			}
		}
	}
	return nil, ""
}

// fileForAllowRules prefers the file that makes the shell ask, and then one that exists.
func fileForAllowRules(editable []*settings.File, decider *settings.File) *settings.File {
	plain, withComments := editable[0], editable[1]
	switch {
	case slices.Contains(editable, decider):
		return decider
	case withComments.Text() != "":
		return withComments
	}
	return plain
}

// restrictionOnSafegh returns a pattern of f's that asks before some safegh commands, or denies them.
func restrictionOnSafegh(f *settings.File) (pattern string, found bool) {
	for _, pattern := range f.Keys(shellRules()...) {
		restricts := f.Get(shellRules().To(pattern)...) != allowAction
		if restricts && pattern != everyCommand && mayCoverSafegh(pattern) {
			return pattern, true
		}
	}
	return "", false
}

// mayCoverSafegh reports whether a pattern, or its twin, can match a safegh command.
func mayCoverSafegh(pattern string) bool {
	pattern, _ = twinOf(pattern)
	if strings.HasPrefix(pattern, "safegh") {
		return true
	}
	wildcard := strings.IndexAny(pattern, "*?")
	return wildcard >= 0 && strings.HasPrefix("safegh", pattern[:wildcard]) // as in "s*"
}

// addAllowRules puts them right after the rule for every command, so that each of
// the user's narrower rules still has the last word.
func addAllowRules(f *settings.File, prefixes []string) {
	// "permission": "ask" and "bash": "ask" are short for objects with one key.
	f.Spread(settings.Path{"permission"}, "*")
	f.Spread(shellRules(), everyCommand)
	previous := everyCommand
	for _, prefix := range prefixes {
		pattern := prefix + " *"
		if rule := shellRules().To(pattern); f.Get(rule...) == nil {
			f.DefaultAfter(previous, rule, allowAction)
			previous = pattern
		}
	}
}

// twinOpenCode puts a twin right after each rule that restricts gh, and after each later exception to one.
// With everyAllow, the other rules that allow gh get one too.
func twinOpenCode(j *job, f *settings.File, everyAllow bool) {
	var (
		twins            []string
		ghRestricted     bool // by a rule so far
		safeghRestricted bool // by a rule so far that the user wrote for safegh itself
	)
	for _, pattern := range f.Keys(shellRules()...) {
		action, _ := f.Get(shellRules().To(pattern)...).(string)
		restricts := action != allowAction
		twin, isForGh := twinOf(pattern)
		if !isForGh {
			coversGhToo := strings.IndexAny(pattern, "*?") == 0
			isUsersForSafegh := mayCoverSafegh(pattern) && !coversGhToo && !slices.Contains(twins, pattern)
			if isUsersForSafegh && restricts {
				safeghRestricted = true
			}
			continue
		}
		if restricts {
			ghRestricted = true
		} else if twin, isForGh = allowingTwinOf(pattern); !isForGh {
			continue
		}
		mayLoosenUsersRule := safeghRestricted && action != denyAction
		if isNeeded := ghRestricted || everyAllow; isNeeded && action != "" && !mayLoosenUsersRule {
			twins = append(twins, twin)
			placeTwin(j, f, pattern, twin, action)
		}
	}
}

// placeTwin replaces a rule of that pattern that safegh added, and leaves one that the user wrote.
func placeTwin(j *job, f *settings.File, original, twin, action string) {
	path := shellRules().To(twin)
	if f.Added(path) && f.Get(path...) != action {
		f.Remove(path)
	}
	if f.Get(path...) == nil {
		f.DefaultAfter(original, path, action)
		if action == allowAction {
			j.twinnedAllow(f, action+" for "+twin)
		} else {
			j.twinned(f, action+" for "+twin)
		}
	}
}

// dropOrphanedAllows removes each twin that allows, once its original is gone. The one
// for all of safegh stays, since --allow all may have added it.
func dropOrphanedAllows(j *job, f *settings.File) {
	for _, pattern := range f.Keys(shellRules()...) {
		path := shellRules().To(pattern)
		isOwn := pattern == "safegh *" || slices.Contains(j.prefixes(), strings.TrimSuffix(pattern, " *"))
		isTwin := !isOwn && f.Get(path...) == allowAction && f.Added(path)
		if isTwin && f.Get(shellRules().To(strings.TrimPrefix(pattern, "safe"))...) == nil {
			f.Remove(path)
		}
	}
}
