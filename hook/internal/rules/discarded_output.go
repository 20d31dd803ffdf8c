package rules

import (
	"strings"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
)

// A pipeline is followed through this many commands.
const maxPipeline = 16

// discardedOutput finds a write whose result nobody would see.
func discardedOutput(c *call) *finding {
	return first(c.local, func(cmd *shell.Command) *finding {
		var what string
		switch {
		case cmd.Masked:
			what = "its failure is masked"
		case discards(cmd.Stdout, 0) || discards(cmd.Stderr, 0):
			what = "its output is discarded"
		default:
			return nil
		}
		name := "git push"
		if programs.SafeghWrites(cmd) {
			name = "safegh " + show(programs.GhCommand(cmd))
		} else if _, isPush := programs.PushArgs(cmd); !isPush {
			return nil
		}
		alone := strings.TrimSpace(envPrefix(cmd) + asTyped(cmd) + " " + stdinSource(cmd))
		return found(name+" writes, and "+what+", so a failure or a wrong target would go unseen",
			"It passes on its own, or with its output in a file or a pipe: "+alone)
	})
}

// discards reports whether a stream ends at the null device, at once or down a pipeline.
func discards(s *shell.Stream, depth int) bool {
	if s.Kind != shell.Pipe || len(s.Readers) == 0 || depth > maxPipeline {
		return s.Kind == shell.Null
	}
	reader := s.Readers[0]
	if oneOf(reader.Name, "true :") {
		return true
	}
	keepsCopy := reader.Name == "tee" && len(reader.Args) > 0 && reader.Args[0].Text != "/dev/null"
	return !keepsCopy && !reader.Wraps && discards(reader.Stdout, depth+1)
}
