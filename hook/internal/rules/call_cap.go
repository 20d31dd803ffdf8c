package rules

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/guard"
)

// callCap has the call counted in the full mode. Whether it is past the cap is known only then: see overCap.
func callCap(c *call) *finding {
	mode, broken := c.mode()
	if mode.Name == guard.Full && broken == nil && c.Channel != "" {
		c.effects.Count = mode.Root
	}
	return nil
}

// overCap finds a call that is past the cap, or that could not be counted.
func (c *call) overCap(outcome Outcome) *finding {
	mode, _ := c.mode()
	withinCap := outcome.CountErr == nil && outcome.Calls <= mode.Cap
	if withinCap || c.onlyCheckpoints(mode) {
		return nil
	}
	if outcome.CountErr != nil {
		return found("tool calls are capped here, and this one cannot be counted: "+outcome.CountErr.Error(), userEndsMode)
	}
	checkpoint := filepath.Join(mode.Root, guard.Checkpoint)
	return found(fmt.Sprintf("this session has used its %d tool calls since the last prompt or commit", mode.Cap),
		"What still passes is writing a checkpoint to "+checkpoint+", in this form:\n"+c.lookups.CheckpointForm,
		"The count starts again at the user's next prompt.")
}

// onlyCheckpoints also lets the checkpoint be read, which some agents must do before they may write it.
func (c *call) onlyCheckpoints(mode guard.Mode) bool {
	paths := slices.Clone(c.Call.Reads)
	for _, cmd := range c.Commands {
		if !wordlist.OneOf(cmd.Name, "cat echo printf tee date cd apply_patch") || len(c.Unparsed) > 0 {
			return false
		}
		for _, name := range programs.PrintedFiles(cmd) {
			if name != programs.Piped {
				paths = append(paths, cmd.Path(name))
			}
		}
	}
	for _, ch := range c.changes() {
		if ch.removes {
			return false
		}
		paths = append(paths, ch.actual)
	}
	isOther := func(path string) bool { return !c.isCheckpoint(c.paths.target(path), mode) }
	return len(paths) > 0 && !slices.ContainsFunc(paths, isOther)
}

func (c *call) isCheckpoint(path string, mode guard.Mode) bool {
	return c.paths.Same(path, filepath.Join(mode.Root, guard.Checkpoint)) ||
		c.paths.Same(path, filepath.Join(mode.Dir, guard.Checkpoint))
}
