package rules

import (
	"fmt"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/guard"
)

// freeze finds a write outside the mode's folder: by a file tool or a patch, or in the full mode by the shell too.
func freeze(c *call) *finding {
	mode, err := c.mode()
	if !mode.Freezes() {
		return nil
	}
	for _, ch := range c.changes() {
		byFileTool := ch.edit != nil || ch.patched
		switch {
		case !byFileTool && mode.Name != guard.Full:
		case c.paths.within(ch.actual, mode.Dir):
		case mode.Name == guard.Full && c.isCheckpoint(ch.actual, mode):
		case err != nil:
			return found(err.Error(), userEndsMode)
		case strings.HasPrefix(ch.path, shell.Unknown):
			return found("this writes to a path that is not known until it runs, and writes are frozen to "+mode.Dir,
				"It passes with a path there that is spelled out.")
		default:
			return found(fmt.Sprintf("this would change %s, and writes are frozen to %s", show(ch.actual), mode.Dir),
				"Files in that folder can be changed. "+userEndsMode)
		}
	}
	return nil
}
