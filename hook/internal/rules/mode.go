package rules

import (
	"strconv"
	"strings"

	"github.com/safegh/safegh/hook/internal/session"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/guard"
	"github.com/safegh/safegh/internal/realpath"
)

// findMode returns the mode of the worktree that the call is in. A session that
// steps out into a folder that is no worktree keeps the mode that it had.
func (c *call) findMode() (guard.Mode, error) {
	if !guard.InUse() {
		return guard.Mode{Name: guard.Off}, nil
	}
	mode, err := guard.On(c.paths.Disk, c.Dir)
	last := session.Read(c.Event).Guarded
	switch {
	case c.Session == "" || err != nil:
	case mode.Name != guard.Off && mode.Root != last:
		c.effects.Memory.Guarded = mode.Root
	case mode.Name == guard.Off && c.root == "" && last != "":
		return guard.At(last)
	}
	return mode, err
}

const userEndsMode = "The user can change the mode in their own terminal, with: safegh guard"

// loosensMode reports whether `safegh guard ARGS` could let through what the worktree's mode stops.
func (c *call) loosensMode(cmd *shell.Command, args shell.Args) bool {
	next := guard.Mode{Name: args.Operand(1), Dir: realpath.Of(cmd.Spelled(args.Operand(2))), Cap: guard.DefaultCap}
	if next.Name == "" || next.Name == "status" {
		return false
	}
	if limit, given := args.Last("--cap"); given {
		var err error
		if next.Cap, err = strconv.Atoi(limit.Text); err != nil {
			return true
		}
	}
	old, _ := guard.On(c.paths.Disk, cmd.Dir)
	if here, _ := c.mode(); old.Name == guard.Off && (strings.Contains(cmd.Dir, shell.Unknown) || c.root == "") {
		old = here
	}
	next.Dir = c.paths.Respell(next.Dir, old.Dir)
	return next.Name == guard.Off || next.Loosens(old)
}
