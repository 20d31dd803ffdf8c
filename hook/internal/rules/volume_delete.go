package rules

import (
	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/decision"
)

// volumeDelete finds the deleting of container volumes, where databases live.
func volumeDelete(c *call) *finding {
	return first(c.Commands, func(cmd *shell.Command) *finding {
		if !programs.DeletesVolumes(cmd) {
			return nil
		}
		return found(brief(cmd)+" deletes volumes, and the data in them cannot be recovered",
			"Containers can be stopped and removed with their volumes kept, as `down` and `rm` do without -v.").
			offer(liftRule(decision.VolumeDelete))
	})
}
