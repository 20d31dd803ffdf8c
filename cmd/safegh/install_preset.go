package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/safegh/safegh/hook"
	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/linediff"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/printable"
)

const presetQuestion = "The standard preset refuses doubled posts, wiped descriptions, stray mentions and the like, " +
	"where basic only warns.\nTurn it on?"

// A presetChoice is a preset that install is to set, in the user's policy or with --project in the checkout's.
type presetChoice struct {
	preset policy.Preset
	dryRun bool
	root   string // of the checkout around the current folder, if there is one
	file   *policy.PresetFile
	broken error // why there is no file
}

func choosePreset(ctx context.Context, opts hook.InstallOptions, preset policy.Preset) presetChoice {
	c := presetChoice{preset: preset, dryRun: opts.DryRun}
	if here, err := checkout.Open(ctx, "."); err == nil {
		c.root = here.Root
	}
	switch {
	case !opts.Project:
		c.file, c.broken = policy.OpenPresetFile("")
	case c.root == "":
		c.broken = errors.New("--project needs a git checkout")
	default:
		c.file, c.broken = policy.OpenPresetFile(c.root)
	}
	return c
}

// confirm has the user agree if the choice lowers the file's preset.
func (c presetChoice) confirm() error {
	lowers := c.broken == nil && c.file.Named == policy.Standard && c.preset != policy.Standard
	if !lowers || c.dryRun {
		return nil
	}
	return confirm(fmt.Sprintf("Lower the preset in %s to %s, which only warns?", printable.Line(c.file.Path), c.preset))
}

// carryOut sets the preset, unless it is a dry run.
func (c presetChoice) carryOut() hook.Report {
	report := hook.Report{Title: fmt.Sprintf("Preset: %s", c.preset)}
	if c.broken != nil {
		report.Problems = []error{c.broken}
		return report
	}
	if holder := c.raisedElsewhere(); holder != "" {
		report.Notes = []string{"The standard preset holds here all the same, since " + holder + " sets it."}
	}
	before, after := c.file.Texts(c.preset)
	if before == after {
		return report
	}
	if !c.dryRun {
		if err := c.file.Set(c.preset); err != nil {
			report.Problems = []error{err}
			return report
		}
	}
	change := hook.Change{Path: c.file.Path, Action: "create", Diff: linediff.Of(before, after)}
	if c.file.Exists {
		change.Action = "update"
	}
	report.Changes = []hook.Change{change}
	return report
}

// raisedElsewhere returns the path of the other policy file, if that keeps the preset above the choice.
func (c presetChoice) raisedElsewhere() string {
	if c.preset == policy.Standard {
		return ""
	}
	if floorIsStandard() {
		return policy.FloorPath
	}
	for _, root := range []string{"", c.root} {
		other, err := policy.OpenPresetFile(root)
		if err == nil && other.Path != c.file.Path && other.Named == policy.Standard {
			return other.Path
		}
	}
	return ""
}

func floorIsStandard() bool {
	p, _ := policy.Load("") // the floor holds whichever file is broken
	preset, _ := p.Preset()
	return preset == policy.Standard && policy.PresetSource(p) == policy.FloorPath
}

// offerPreset asks for the standard preset at a terminal, and stores either answer, so that it asks once.
// Where it does not ask, it says how to turn that preset on.
func offerPreset(ctx context.Context, opts hook.InstallOptions) []hook.Report {
	choice := choosePreset(ctx, opts, policy.Basic)
	if choice.broken != nil || choice.file.Named == policy.Standard || floorIsStandard() {
		return nil
	}
	mayChangeOwnPolicy := !opts.Project && !opts.DryRun
	if mayChangeOwnPolicy && choice.file.Named == "" && canAsk() {
		yes, answered := ask(presetQuestion)
		if yes {
			choice.preset = policy.Standard
		}
		if answered {
			return []hook.Report{choice.carryOut()}
		}
	}
	if choice.raisedElsewhere() != "" {
		return nil
	}
	line := append([]string{"safegh", "install", "--preset", string(policy.Standard)}, opts.Agents...)
	if opts.Project {
		line = append(line, "--project")
	}
	note := "Note: " + policy.BasicOnlyWarns + ". To have them refused: " + printable.Command(line...)
	return []hook.Report{{Notes: []string{note}}}
}
