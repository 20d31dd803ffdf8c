package install

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/settings"
)

// A Twin says of safegh what one of the user's rules says of gh. Without it
// safegh would be a way around that rule, or meet a prompt or a sandbox that gh is spared.
type Twin struct {
	Rule    string
	Source  string // the file with the rule for gh
	Project bool   // it takes an install in the checkout
	Allows  bool   // it only spares a prompt
}

// A ruleList is a setting that lists command patterns, all of which count, whatever their order and file.
type ruleList struct {
	path          settings.Path
	tools         []string // whose names may wrap a pattern, as in Bash(gh *)
	user, project []string // the files that can have it
	allows        bool     // it skips the prompt, and yields to the lists that restrict
	byPrefix      bool     // a pattern also matches its command with more arguments
}

func (list ruleList) allowing() ruleList {
	list.allows = true
	return list
}

func (list ruleList) patterns(f *settings.File) []string {
	return object{"list": f.Get(list.path...)}.Texts("list")
}

// twinOf respells a pattern such as "gh pr *", or "TOOL(gh:*)" for one of tools, if it is about gh.
func twinOf(pattern string, tools ...string) (twin string, ok bool) {
	opening := ""
	if tool, _, found := strings.Cut(pattern, "("); found && slices.Contains(tools, tool) {
		opening = tool + "("
	}
	rest, startsWithGh := strings.CutPrefix(pattern, opening+"gh")
	wordEnds := rest == "" || strings.ContainsAny(rest[:1], " :*)")
	if !startsWithGh || !wordEnds {
		return pattern, false
	}
	return opening + "safegh" + rest, true
}

// allowingTwinOf is twinOf for a pattern that allows. "safegh*" would also match safegh-run, which runs anything.
func allowingTwinOf(pattern string, tools ...string) (twin string, ok bool) {
	twin, ok = twinOf(pattern, tools...)
	opening, rest, _ := strings.Cut(twin, "safegh")
	if !ok || !strings.HasPrefix(rest, "*") {
		return twin, ok
	}
	allowsAll := rest == "*" || rest == "*)"
	return opening + "safegh " + rest, allowsAll
}

// allowingTwinOf also puts a space after a lone "safegh". Grok takes the patterns in its own list and in
// Claude Code's for prefixes, and with the space no way of matching one can reach safegh-run.
func (list ruleList) allowingTwinOf(pattern string) (twin string, ok bool) {
	twin, ok = allowingTwinOf(pattern, list.tools...)
	switch twin {
	case "Bash(safegh:*)":
		return "Bash(safegh *)", ok
	case "Bash(safegh)":
		// Unless the list's own agent matches by prefix, the original allows only gh's help, and needs no twin.
		return "Bash(safegh *)", ok && list.byPrefix
	}
	return twin, ok
}

func (j *job) twinnedAllow(source *settings.File, rule string) {
	j.twins = append(j.twins, Twin{Rule: rule, Source: source.Path, Project: j.Project, Allows: true})
}

func (j *job) twinned(source *settings.File, rule string) {
	j.twins = append(j.twins, Twin{Rule: rule, Source: source.Path, Project: j.Project})
}

// addRules adds the allow rules and the twins.
func (j *job) addRules() {
	if j.setup.allow != nil {
		j.setup.allow(j)
	}
	for _, list := range j.setup.lists {
		j.twinList(list)
	}
}

// twinList puts each twin beside its original. A checkout's rules never reach the user's
// files, since anyone can ship them, and the user's never reach the checkout's, which are committed.
func (j *job) twinList(list ruleList) {
	if list.allows {
		j.twinAllowList(list)
		return
	}
	files := j.listFiles(list)
	for i, f := range files {
		for _, pattern := range list.patterns(f) {
			twin, ok := twinOf(pattern, list.tools...)
			hasTwin := func(f *settings.File) bool { return slices.Contains(list.patterns(f), twin) }
			if ok && !slices.ContainsFunc(files[:i+1], hasTwin) {
				f.Include(list.path, twin)
				j.twinned(f, twin+" in "+list.path.String())
			}
		}
	}
}

func (j *job) listFiles(list ruleList) []*settings.File {
	if j.Project {
		return j.layers(nil, list.project)
	}
	return j.layers(list.user, nil)
}

// twinAllowList keeps each twin in the file of its original, and for no longer, so that it allows no more than that.
func (j *job) twinAllowList(list ruleList) {
	for _, f := range j.listFiles(list) {
		f.DropOrphans(list.path)
		for _, pattern := range list.patterns(f) {
			twin, ok := list.allowingTwinOf(pattern)
			if ok && !slices.Contains(list.patterns(f), twin) {
				f.IncludeFor(list.path, twin, pattern)
				j.twinnedAllow(f, twin+" in "+list.path.String())
			}
		}
	}
}

// twinTables gives a twin to each table in a TOML list that restricts gh. verdictKey is the one that may say "allow".
func (j *job) twinTables(f *settings.File, path settings.Path, verdictKey string) {
	for _, rule := range (object{"list": f.Get(path...)}).Objects("list") {
		for _, key := range []string{"pattern", "match"} {
			pattern, isForGh := twinOf(rule.Text(key), "Bash")
			if !isForGh || rule[verdictKey] == "allow" {
				continue
			}
			twin := maps.Clone(rule)
			if twin[key] = pattern; f.IncludeTable(path, twin) {
				j.twinned(f, pattern+" in "+path.String())
			}
		}
	}
}

// ruleFiles returns the files in dir that have the extension ext, and notes each that cannot be read.
func (j *job) ruleFiles(dir, ext string) (files []*settings.File) {
	entries, _ := os.ReadDir(dir) // no folder, no rules
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ext {
			continue
		}
		f := j.File(filepath.Join(dir, entry.Name()))
		if ext == ".toml" {
			f.Get() // to find a fault in its syntax
		}
		if files = append(files, f); f.Err() != nil && entry.Name() != "safegh"+ext { // that one is reported as left alone
			j.note("Any rule for gh in this file does not hold for safegh, since it cannot be read: %v", f.Err())
		}
	}
	return files
}

// MissingTwins returns those that an install would add: the user's and the checkout's.
func (a Agent) MissingTwins(t Target) []Twin {
	wouldAdd := func(project bool) []Twin {
		t.Project = project
		j := &job{Agent: a, Target: t, Plan: new(settings.Plan)}
		if project {
			if t.Checkout == "" || !a.hasProjects() {
				return nil
			}
			a.setup.registry.add(j, j.hookFile())
		}
		j.addRules()
		return j.twins
	}
	user := wouldAdd(false)
	if !slices.ContainsFunc(a.Installations(t), func(in Installation) bool { return !in.Project }) {
		user = slices.DeleteFunc(user, func(twin Twin) bool { return twin.Allows }) // they are not worth an install
	}
	return append(user, without(wouldAdd(true), user)...)
}

// without returns the twins whose rules are not among others'.
func without(twins, others []Twin) []Twin {
	return slices.DeleteFunc(twins, func(t Twin) bool {
		return slices.ContainsFunc(others, func(other Twin) bool { return other.Rule == t.Rule })
	})
}

// noteTwins says which were added, and which restrictions at the other level this install leaves.
func (j *job) noteTwins() {
	for _, twin := range j.twins {
		j.note("A rule for gh in %s now holds for safegh too: %s", twin.Source, twin.Rule)
	}
	command := "safegh install " + j.Name
	if !j.Project {
		command += " --project"
	}
	for _, twin := range without(j.MissingTwins(j.Target), j.twins) {
		if !twin.Allows && twin.Project != j.Project {
			j.note("A rule for gh in %s does not hold for safegh. This adds %s: %s", twin.Source, twin.Rule, command)
		}
	}
}
