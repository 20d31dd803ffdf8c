package rules

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/wordlist"
)

// strictSetting matches a compiler's or checker's setting for how strict it is, with its value.
var strictSetting = sync.OnceValue(func() *regexp.Regexp {
	const names = `\w*strict\w*|no_?implicit\w+|noUn\w+|noFallthrough\w+|(?:disallow|warn)_\w+|` +
		`TreatWarningsAsErrors|typeCheckingMode|ignore(?:BuildErrors|DuringBuilds|_errors)`
	return regexp.MustCompile(`(?i)\b(?P<name>` + names + `)["']?\s*[:=>]\s*["']?(?P<value>true|false|strict|off)`)
})

// lintToken matches a name, then perhaps the colon that makes it a key, then perhaps its level.
var lintToken = sync.OnceValue(func() *regexp.Regexp {
	const (
		name = `(?P<name>[\w@][\w@/.-]*)["']?`
		key  = `(?P<key>\s*[:=]|\]\s*\n)` // a TOML table's heading is a key too
		// A quoted number is a version.
		level = `(?P<level>["']?(?:error|deny|forbid|true|warn|warning|off|allow|false)|[012])\b`
	)
	return regexp.MustCompile(name + `(?:` + key + `(?:\s*\[?\s*` + level + `)?)?`)
})

// policyHole matches what lets any script or source through a Content Security Policy.
var policyHole = sync.OnceValue(func() *regexp.Regexp {
	const (
		keyword   = `unsafe-(?:inline|eval|hashes)`
		directive = `(?:default|script|style|connect|frame|object|img)-?src\b`
		anySource = `[\s'"](?:\*|https?:|data:)(?:[\s'";]|$)`
	)
	return regexp.MustCompile(`(?i)` + keyword + `|` + directive + `[^;\n]*?` + anySource)
})

// substitutions returns each s/old/new/ that sed or perl makes in place, as an edit.
// The pattern is taken for plain text.
func (c *call) substitutions() (changes []change) {
	for _, cmd := range c.local {
		if !wordlist.OneOf(cmd.Name, "sed gsed perl") {
			continue
		}
		files, inPlace := programs.ScriptInputs(cmd)
		for _, word := range cmd.Args {
			if !inPlace || len(word.Text) < 2 || word.Text[0] != 's' || slices.Contains(files, word.Text) {
				continue
			}
			if parts := strings.Split(strings.ReplaceAll(word.Text, `\`, ""), word.Text[1:2]); len(parts) == 4 {
				for _, name := range files {
					changes = append(changes, change{path: cmd.Path(name), edit: &event.Edit{Old: parts[1], New: parts[2]}})
				}
			}
		}
	}
	return changes
}

// weakens says how a change loosens a project's checks, or returns "".
func weakens(ch change) string {
	name := strings.ToLower(filepath.Base(ch.path))
	isConfig := isConfigName(name)
	isLint := isConfig && isLintName(name)
	isProse := wordlist.OneOf(filepath.Ext(name), ".md .rst .txt")
	if isProse || (ch.removes && !isLint) {
		return ""
	}
	before, after, known := ch.texts()
	if !known {
		return ""
	}
	if isConfig {
		if setting := lowered(strictLevels(before), strictLevels(after)); setting != "" {
			return "turns off " + setting
		}
	}
	if isLint && before != "" {
		if rule := lowered(lintLevels(before), lintLevels(after)); rule != "" {
			return "removes or lowers the lint rule " + rule
		}
	}
	moreHoles := len(policyHole().FindAllString(after, -1)) > len(policyHole().FindAllString(before, -1))
	if moreHoles || countPolicies(after) < countPolicies(before) {
		return "loosens the Content Security Policy"
	}
	return ""
}

func isConfigName(name string) bool {
	return wordlist.OneOf(filepath.Ext(name), ".json .jsonc .toml .ini .cfg .yml .yaml .csproj .props") ||
		strings.Contains(name, ".config.") || name[0] == '.' || name == "pylintrc"
}

func isLintName(name string) bool {
	const parts = "lint golangci ruff flake8 rubocop biome clippy cargo.toml pyproject.toml setup.cfg tox.ini"
	return slices.ContainsFunc(strings.Fields(parts), func(part string) bool { return strings.Contains(name, part) })
}

// countPolicies counts the Content Security Policies that are enforced, as a header or as a library's option.
func countPolicies(text string) int {
	bare := strings.ReplaceAll(strings.ToLower(text), "-", "")
	idle := strings.Count(bare, "policyreportonly") + strings.Count(bare, "policy: false")
	return strings.Count(bare, "contentsecuritypolicy") - idle
}

// lowered returns a name whose level has dropped. One that is not mentioned is at 0.
func lowered(before, after map[string]int) string {
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after))) {
		if after[name] < before[name] {
			return name
		}
	}
	return ""
}

func strictLevels(text string) map[string]int {
	levels := map[string]int{}
	pattern := strictSetting()
	for _, match := range pattern.FindAllStringSubmatch(uncommented(text), -1) {
		name, value := match[pattern.SubexpIndex("name")], match[pattern.SubexpIndex("value")]
		on := wordlist.OneOf(strings.ToLower(value), "true strict")
		switch ignores := strings.HasPrefix(name, "ignore"); {
		case ignores && on:
			levels["checks, by "+name]--
		case ignores:
		case on:
			levels[name]++
		default:
			levels[name]--
		}
	}
	return levels
}

// lintLevels reads rules that are given a level, and those listed under a key such as "enable" or "ignore".
func lintLevels(text string) map[string]int {
	levels := map[string]int{}
	listed := 0 // the level of the names under the key at hand
	pattern := lintToken()
	for _, match := range pattern.FindAllStringSubmatch(uncommented(text), -1) {
		name := match[pattern.SubexpIndex("name")]
		isKey := match[pattern.SubexpIndex("key")] != ""
		level := strings.Trim(match[pattern.SubexpIndex("level")], `"'`)
		isNumberSetting := wordlist.OneOf(name, "version indent indent-width opt-level debug")
		switch {
		case wordlist.OneOf(level, "error deny forbid 2") && !isNumberSetting,
			level == "true" && wordlist.OneOf(strings.ToLower(name), "enabled recommended"):
			levels[name] += 2
		case wordlist.OneOf(level, "warn warning 1"):
			levels[name]++
		case wordlist.OneOf(level, "off allow 0"):
			levels[name]--
		case isKey && wordlist.OneOf(strings.TrimPrefix(name, "extend-"), "enable select extends"):
			listed = 2
		case isKey && wordlist.OneOf(strings.TrimPrefix(name, "extend-"), "disable ignore"):
			listed = -1
		case isKey:
			listed = 0
		default:
			levels[name] += listed
		}
	}
	return levels
}

func uncommented(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if bare := strings.TrimSpace(line); !strings.HasPrefix(bare, "#") && !strings.HasPrefix(bare, "//") {
			kept.WriteString(line)
		}
	}
	return kept.String()
}
