package rules

import (
	"slices"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/decision"
)

// A pipeline is followed through this many commands.
const maxPipeline = 16

// discardedOutput finds a write whose result nobody would see.
func discardedOutput(c *call) *finding {
	return every(c.local, func(cmd *shell.Command) *finding {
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
		// A hint must also do for a command that turns out to write, which the gate would then refuse.
		mayMeetGate := c.isHint && !cmd.Masked && programs.SafeghMayWrite(cmd)
		if programs.SafeghWrites(cmd) || mayMeetGate {
			name = "safegh " + show(programs.GhCommand(cmd))
		} else if _, isPush := programs.PushArgs(cmd); !isPush {
			return nil
		}
		f := found(name+" writes, and "+what+", so a failure or a wrong target would go unseen").
			mendedBy("It passes with its result shown", showResult(cmd)...).
			otherwise("It passes with its output shown, in a file or in a pipe, " +
				"and with nothing that turns a failure into success.")
		if canBeSilent(cmd) {
			f.offer(decision.Way{Says: "--silent leaves out the answer of `api`, and still shows a failure."})
		}
		return f
	})
}

// showResult returns the edits that let the agent see how a write went.
func showResult(cmd *shell.Command) []shell.Edit {
	edits := slices.Concat(reveal(cmd.Stdout), reveal(cmd.Stderr))
	if cmd.Masked {
		edits = append(edits, cmd.Unmask)
	}
	if canBeSilent(cmd) {
		edits = append(edits, programs.GhFlags(cmd).Operands[0].Replace("api --silent"))
	}
	return edits
}

// canBeSilent reports whether cmd is an api call whose answer is discarded, and which gh would take with --silent.
func canBeSilent(cmd *shell.Command) bool {
	args := programs.GhFlags(cmd)
	isAPI := programs.IsGh(cmd) && args.Operand(0) == "api"
	return isAPI && cmd.Stdout.Kind == shell.Null && !args.Has("--silent", "-q", "--jq", "-t", "--template", "--verbose")
}

// reveal returns the edits that keep a stream from being discarded, if it is.
func reveal(s *shell.Stream) []shell.Edit {
	switch {
	case !discards(s, 0):
		return nil
	case s.Kind == shell.Null:
		return s.Reveal
	}
	reader := s.Readers[0]
	if !wordlist.OneOf(reader.Name, "true :") {
		return reveal(reader.Stdout)
	}
	if len(reader.Args) > 0 || reader.Stdout.Kind != shell.Agent {
		return []shell.Edit{{}}
	}
	return []shell.Edit{reader.Typed[0].Replace("cat")}
}

// discards reports whether a stream ends at the null device, at once or down a pipeline.
func discards(s *shell.Stream, depth int) bool {
	if s.Kind != shell.Pipe || len(s.Readers) == 0 || depth > maxPipeline {
		return s.Kind == shell.Null
	}
	reader := s.Readers[0]
	if wordlist.OneOf(reader.Name, "true :") {
		return true
	}
	keepsCopy := reader.Name == "tee" && len(reader.Args) > 0 && reader.Args[0].Text != "/dev/null"
	return !keepsCopy && !reader.Wraps && discards(reader.Stdout, depth+1)
}
