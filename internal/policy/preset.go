package policy

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/safegh/safegh/internal/decision"
)

// A Preset picks the verdicts of the rules on what a write does.
type Preset string

// The presets. Under Basic, the default, those rules only warn.
const (
	Basic    Preset = "basic"
	Standard Preset = "standard"
)

const presetKey = "preset"

// BasicOnlyWarns says what the user goes without under [Basic].
const BasicOnlyWarns = "the basic preset only warns of doubled posts, wiped descriptions and the like"

// ParsePreset reads a preset's name, in any letter case.
func ParsePreset(s string) (Preset, error) {
	preset := Preset(strings.ToLower(strings.TrimSpace(s)))
	if preset != Basic && preset != Standard {
		return "", fmt.Errorf("%q is not one of %s, %s", s, Basic, Standard)
	}
	return preset, nil
}

// Preset returns the one in force, and whether any file names it.
func (p *Policy) Preset() (preset Preset, named bool) {
	preset = p.preset
	if p.floor != nil && preset != Standard {
		preset = cmp.Or(p.floor.preset, preset)
	}
	return cmp.Or(preset, Basic), preset != ""
}

// WarnsByPreset reports whether rule only warns because of the preset, so that [Standard] would have it refuse.
func (p *Policy) WarnsByPreset(rule string) bool {
	known, _ := decision.FindRule(rule)
	_, isOverridden := p.rules[rule]
	preset, _ := p.Preset()
	return known.ByPreset && preset != Standard && !isOverridden
}

func readPreset(doc *document) (Preset, error) {
	preset, err := ParsePreset(fmt.Sprint(doc.values[presetKey]))
	if err != nil {
		return "", doc.fault(err, presetKey)
	}
	return preset, nil
}
