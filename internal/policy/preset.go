package policy

import (
	"fmt"
	"strings"
)

// A Preset picks the verdicts of the rules on what a write does.
type Preset string

// The presets. Under Basic, the default, those rules only warn.
const (
	Basic    Preset = "basic"
	Standard Preset = "standard"
)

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
	if p.preset == "" {
		return Basic, false
	}
	return p.preset, true
}

func readPreset(doc *document) (Preset, error) {
	preset, err := ParsePreset(fmt.Sprint(doc.values["preset"]))
	if err != nil {
		return "", doc.fault(err, "preset")
	}
	return preset, nil
}
