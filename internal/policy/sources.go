package policy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/repo"
)

// SourceOf returns the file that gives rule the verdict which it has, or "" if that is safegh's default.
func SourceOf(p *Policy, rule string, verdict decision.Verdict) string {
	known, _ := decision.FindRule(rule)
	least, inFloor := p.least(rule)
	switch {
	case known.Fixed:
		return ""
	case inFloor && verdict == least:
		return FloorPath
	case p.ruleFiles[rule] != "":
		return p.ruleFiles[rule]
	case known.ByPreset:
		return p.presetFile
	}
	return ""
}

// PresetSource returns the file that names the preset in force, or "".
func PresetSource(p *Policy) string {
	if preset, _ := p.Preset(); p.floor != nil && p.floor.preset == preset {
		return FloorPath
	}
	return p.presetFile
}

// LoginSource returns the file whose login is in force.
func LoginSource(p *Policy) string {
	if p.floor != nil && p.floor.Login != "" {
		return FloorPath
	}
	return Path()
}

// HasFloor reports whether there is a file at [FloorPath].
func HasFloor(p *Policy) bool { return p.floor != nil }

// Settings words, for each file, the verdicts in force that come from its [rules] and its entries.
func Settings(p *Policy) (lines []string) {
	ungranted := *p
	ungranted.grants = nil
	byFile := map[string][]string{}
	for _, rule := range decision.Rules {
		_, isSet := p.rules[rule.Name]
		if p.floor != nil && !isSet {
			_, isSet = p.floor.rules[rule.Name]
		}
		verdict := ungranted.Verdict(rule.Name, repo.Name{})
		if file := SourceOf(p, rule.Name, verdict); isSet && file != "" {
			byFile[file] = append(byFile[file], fmt.Sprintf("%s = %s", rule.Name, verdict))
		}
	}
	for _, entry := range p.Writes {
		verdict := ungranted.WriteVerdict(entry, repo.Name{})
		byFile[entry.File()] = append(byFile[entry.File()], fmt.Sprintf("[[writes]] %s = %s", entry.subject(), verdict))
	}
	for _, rule := range p.Custom {
		command := strings.Join(append([]string{rule.Program}, rule.Words...), " ")
		byFile[rule.File()] = append(byFile[rule.File()], fmt.Sprintf("[[custom]] %s = %s", command, rule.Verdict))
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		lines = append(lines, file+" sets "+strings.Join(byFile[file], "; "))
	}
	return lines
}

// Overridden words each setting of the user's, and each grant, that the floor overrides.
func Overridden(p *Policy) (notes []string) {
	if p.floor == nil {
		return nil
	}
	if doc, err := readDocument(Path()); err == nil {
		notes = p.overriddenIn(doc)
	}
	for _, g := range p.grants {
		for _, limit := range Withstands(p, g) {
			notes = append(notes, fmt.Sprintf("despite the grant of %s, %s", g, limit))
		}
	}
	return notes
}

func (p *Policy) overriddenIn(doc *document) (notes []string) {
	own, floor := newPolicy(), p.floor
	if own.readKeys(doc) != nil {
		return nil // none of it is in force
	}
	note := func(instead any, key ...string) {
		notes = append(notes, doc.fault(fmt.Errorf("overridden by %s, which sets %v", FloorPath, instead), key...).Error())
	}
	if own.preset == Basic && floor.preset == Standard {
		note(Standard, presetKey)
	}
	for _, rule := range slices.Sorted(maps.Keys(own.rules)) {
		if least, _ := p.least(rule); own.rules[rule] > least {
			note(least, "rules", rule)
		} else if rule == decision.WritePolicy && p.holdsEntriesAbove(own.rules[rule]) {
			note("[[writes]] entries of its own", "rules", rule)
		}
	}
	if own.Login != "" && !strings.EqualFold(own.Login, p.Login) {
		note(p.Login, "login")
	}
	if own.keep != nil && own.Keep() != p.Keep() {
		note(p.Keep(), "keep")
	}
	for _, key := range floor.capKeys {
		if slices.Contains(own.capKeys, key) && own.Caps().mayExceed(floor.Caps(), key) {
			note("the most that it may be", "run", key)
		}
	}
	return notes
}

// holdsEntriesAbove reports whether the floor has a [[writes]] entry that is stricter than verdict.
func (p *Policy) holdsEntriesAbove(verdict decision.Verdict) bool {
	return slices.ContainsFunc(p.Writes, func(entry WriteRule) bool { return p.leastFor(entry) < verdict })
}

// Withstands words what the floor keeps in force of that which g would lift.
func Withstands(p *Policy, g Grant) (limits []string) {
	rules := slices.Clone(g.Rules)
	if g.Admin {
		rules = append(rules, adminRules...)
	}
	slices.Sort(rules)
	for _, rule := range slices.Compact(rules) {
		least, _ := p.least(rule)
		switch {
		case least == decision.Deny:
			limits = append(limits, fmt.Sprintf("%s sets %s to deny, so a grant has no effect on it", FloorPath, rule))
		case least != decision.Allow:
			limits = append(limits, fmt.Sprintf("%s sets %s to %s, so a grant has no effect below that", FloorPath, rule, least))
		case rule == decision.WritePolicy && p.holdsEntriesAbove(decision.Allow):
			limits = append(limits, FloorPath+" has [[writes]] entries, and a grant has no effect on those")
		}
	}
	return limits
}
