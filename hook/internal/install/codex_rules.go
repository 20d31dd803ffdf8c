package install

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/settings"
)

// A codexRule is a prefix rule for one program. Of those that match, Codex obeys the strictest.
type codexRule struct {
	rest     string // of the pattern, after the program
	decision string
}

func (r codexRule) forSafegh() string {
	return `prefix_rule(pattern=["safegh"` + r.rest + `], decision="` + r.decision + `")`
}

// allowCodex writes rules that skip the prompt and also leave the sandbox.
// Codex applies them only to a plain command: one with a variable, a redirect or a heredoc stays inside.
func allowCodex(j *job) {
	f := j.file("rules/safegh.rules", ".codex/rules/safegh.rules")
	j.AllowAll = j.AllowAll || strings.Contains(f.Block(), allowAllComment)
	var lines []string
	for _, prefix := range codexPrefixes(j) {
		r := codexRule{decision: "allow"}
		for _, word := range strings.Fields(prefix)[1:] {
			r.rest += `, "` + word + `"`
		}
		lines = append(lines, r.forSafegh())
	}
	if j.AllowAll {
		lines = slices.Insert(lines, len(lines)-1, strings.TrimSpace(allowAllComment))
	}
	sources := j.ruleFiles(filepath.Dir(f.Path), ".rules")
	rules, allRead := make([][]codexRule, len(sources)), true
	for i, source := range sources {
		var unread bool
		rules[i], unread = ghRules(j, source)
		allRead = allRead && !unread
	}
	for i, source := range sources {
		for _, r := range rules[i] {
			twin, restricts := r.forSafegh(), r.decision != "allow"
			mayOverride := !restricts && !allRead // a restriction that has no twin
			if mayOverride || slices.Contains(lines, twin) {
				continue
			}
			lines = append(lines, twin)
			switch {
			case strings.Contains(f.Block(), twin):
			case restricts:
				j.twinned(source, twin)
			default:
				j.twinnedAllow(source, twin)
			}
		}
	}
	f.SetBlock("# %s", strings.Join(lines, "\n")+"\n")
}

// ghRules returns the rules for gh that f spells out. The file is a Starlark program,
// so it notes a restriction that only running it would show.
func ghRules(j *job, f *settings.File) (rules []codexRule, unread bool) {
	const word = `(?:"[^"\\\n]*"|'[^'\\\n]*')`
	const words = `(?:` + word + `|\[\s*(?:` + word + `\s*,?\s*)+\])`
	const text = word + `|"(?:\\.|[^"\\])*"`
	const list = `\[\s*(?P<program>` + words + `)(?P<rest>(?:\s*,\s*` + words + `)*)[\s,]*\]`
	var (
		textOrComment = regexp.MustCompile(text + `|#.*`)
		call          = regexp.MustCompile(`(?m)^(?P<indent>[ \t]*)prefix_rule\((?:` + text + `|[^)"'])*\)`)
		pattern       = regexp.MustCompile(`[(,]\s*pattern\s*=\s*` + list + `\s*[,)]`)
		decision      = regexp.MustCompile(`[(,]\s*decision\s*=\s*(?:["'](?P<name>allow|prompt|forbidden)["'])?`)
		gh            = regexp.MustCompile(`["'/]gh["']`)
		lineBreak     = regexp.MustCompile(`\s*\n\s*`)
	)
	code := textOrComment.ReplaceAllStringFunc(f.Text(), func(token string) string {
		if token[0] == '#' {
			return ""
		}
		return token
	})
	for _, match := range call.FindAllStringSubmatch(code, -1) {
		r, p := codexRule{decision: "allow"}, pattern.FindStringSubmatch(match[0])
		if d := decision.FindStringSubmatch(match[0]); d != nil {
			r.decision = d[decision.SubexpIndex("name")]
		}
		restricts := r.decision != "allow"
		indented := match[call.SubexpIndex("indent")] != ""
		switch {
		case p != nil && !gh.MatchString(p[pattern.SubexpIndex("program")]): // it is for another program
		case p == nil || r.decision == "": // it is computed
			if restricts && gh.MatchString(code) {
				unread = true
			}
		case restricts || !indented: // an indented rule may never be reached
			r.rest = lineBreak.ReplaceAllString(p[pattern.SubexpIndex("rest")], " ")
			rules = append(rules, r)
		}
	}
	if unread {
		j.note("%s computes a rule that may restrict gh. It holds for safegh only if you add that program to it.", f.Path)
	}
	return rules, unread
}
