package gate

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/ghargs"
	"github.com/safegh/safegh/internal/lazy"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/route"
)

func (c Caller) args() []string {
	if c.Args == nil {
		return nil
	}
	return c.Args()
}

// runs reports whether the caller's command is known, and fits a pattern of "group/command".
func (c Caller) runs(pattern string) bool {
	words := append(ghargs.Words(c.args()), "", "")
	return route.Match(pattern, words[0]+"/"+words[1])
}

// outputFlags returns those arguments of `api` that say what it prints.
func (c Caller) outputFlags() (flags []string) {
	if !c.runs("api/**") {
		return nil
	}
	args := c.args()
	for i, arg := range args {
		switch name, _, hasValue := strings.Cut(arg, "="); name {
		case "--silent", "--include", "-i":
			flags = append(flags, arg)
		case "--jq", "-q", "--template", "-t":
			flags = append(flags, arg)
			if !hasValue && i+1 < len(args) {
				flags = append(flags, args[i+1])
			}
		}
	}
	return flags
}

// deletesBranch reports whether the command is a merge that deletes its branch, as with -d or -sd.
func (c Caller) deletesBranch() bool {
	return c.runs("pr/merge") && slices.ContainsFunc(c.args(), func(arg string) bool {
		isSwitches := strings.HasPrefix(arg, "-") && strings.Trim(arg[1:], "dmrs") == ""
		isShortForm := isSwitches && strings.Contains(arg, "d")
		return isShortForm || arg == "--delete-branch" || arg == "--delete-branch=true"
	})
}

// withoutItsComment returns the command without --comment, if it is one that comments and then closes or reopens.
func (c Caller) withoutItsComment() (line []string, ok bool) {
	if !c.runs("{issue,pr}/{close,reopen}") {
		return nil, false
	}
	line = []string{"safegh"}
	for args := c.args(); len(args) > 0; args = args[1:] {
		switch arg := args[0]; {
		case (arg == "-c" || arg == "--comment") && len(args) > 1:
			args, ok = args[1:], true
		case strings.HasPrefix(arg, "-c") || strings.HasPrefix(arg, "--comment="):
			ok = true
		default:
			line = append(line, arg)
		}
	}
	return line, ok
}

// withOwnFlags gives a refusal's commands those flags of the caller's that no request shows.
// The refusal may be a broker's, which does not see the command.
func (g *Gate) withOwnFlags(refusal *decision.Decision) *decision.Decision {
	ways := slices.Clone(refusal.Ways)
	if rest, ok := g.config.Caller.withoutItsComment(); ok && refusal.Rule == decision.Duplicate {
		ways = []decision.Way{decision.Run("The command stopped there, and this does the rest of it", rest...)}
	}
	for i, way := range ways {
		if way.Kind == decision.AutoMerge && g.config.Caller.deletesBranch() {
			ways[i].Command += " --delete-branch"
		}
		if flags := g.config.Caller.outputFlags(); way.Kind == decision.Mutation && len(flags) > 0 {
			ways[i].Command += " " + printable.Command(flags...)
		}
		if g.config.DryRun {
			ways[i].Command = asDryRun(ways[i].Command)
		}
	}
	if slices.Equal(ways, refusal.Ways) {
		return refusal
	}
	return refusal.WithWays(ways...)
}

// A quoted part of a line, an escaped quote, or the start of a command that may write.
var quotedOrCommand = lazy.Regexp(`'[^']*'|\\'|\bsafegh (?:pr|api) `)

// asDryRun gives --dry-run to each command of an offered line.
func asDryRun(line string) string {
	return quotedOrCommand().ReplaceAllStringFunc(line, func(part string) string {
		if rest, isCommand := strings.CutPrefix(part, "safegh "); isCommand {
			return "safegh --dry-run " + rest
		}
		return part
	})
}
