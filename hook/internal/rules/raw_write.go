package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/ghargs"
	"github.com/safegh/safegh/internal/route"
)

// rawWrite finds a write to GitHub that would not pass the gate.
func rawWrite(c *call) *finding {
	// What stands in the backticks of a body is most likely Markdown, and must not be mended as a command.
	if f := every(c.local, c.rawGhWithBackticks); f != nil {
		return f
	}
	return every(c.local, func(cmd *shell.Command) *finding {
		if f := c.rawGh(cmd); f != nil {
			return f
		}
		return c.rawRequest(cmd)
	})
}

func (c *call) rawGhWithBackticks(cmd *shell.Command) *finding {
	if cmd.Name != "gh" {
		return nil
	}
	if _, ok := backtickedFlag(cmd); !ok {
		return nil
	}
	return c.rawGh(cmd)
}

func (c *call) rawGh(cmd *shell.Command) *finding {
	effect := programs.RawGhEffect(cmd)
	if effect == programs.Reads || c.isHarmlessGh(cmd) {
		return nil
	}
	f := found(fmt.Sprintf("gh %s writes to GitHub, and nothing checks its target", show(programs.GhCommand(cmd))))
	if effect == programs.MayWrite {
		f.reason = brief(cmd) + " may write to GitHub: its command, method or query is not known until it runs"
	}
	if args := programs.GhFlags(cmd); args.Operand(0) == "api" {
		r := programs.APIRequest(cmd)
		if _, path, _ := r.Split(); r.Implied && len(path) > 0 && path[0] == "search" {
			f.reason = "gh sends this search as POST because it has fields"
			return f.mendedBy("As a read, it passes", args.Operands[0].Replace("api -X GET")).
				otherwise("As a read, with -X GET, it passes.")
		}
		f.offer(reviewWays(r)...)
	}
	if _, why := ghargs.Classify(shell.Texts(cmd.Args)); why != "" {
		return f.otherwise("safegh runs this command too, but not as it stands: " + why + ".")
	}
	if c.mendIDs(f, cmd) {
		return f
	}
	return f.mendedBy("The same command, checked", c.toSafegh(cmd)).
		otherwise("safegh takes the same arguments as gh, and checks the write.")
}

// toSafegh returns the edit that puts safegh in the place of gh, unless the same word also runs another program.
func (c *call) toSafegh(gh *shell.Command) shell.Edit {
	at := gh.Typed[0].At
	runsOther := func(cmd *shell.Command) bool { return cmd.Typed[0].At == at && cmd.Name != gh.Name }
	if slices.ContainsFunc(c.Commands, runsOther) {
		return shell.Edit{}
	}
	return at.Replace("safegh")
}

// refusedBySafegh finds a command that the hook lets by, and that safegh would refuse for its arguments alone.
func (c *call) refusedBySafegh() *finding {
	return first(c.local, func(cmd *shell.Command) *finding {
		if !programs.SafeghAsGh(cmd) {
			return nil
		}
		_, why := ghargs.Classify(shell.Texts(programs.GhArgs(cmd)))
		if why == "" {
			return nil
		}
		return &finding{rule: decision.LocalCommand, reason: why}
	})
}

// reviewWays names the command that does a hand-built review job with no ID.
func reviewWays(r programs.Request) []decision.Way {
	mutations, _ := r.Mutations()
	_, path, _ := r.Split()
	var ways []decision.Way
	for _, hint := range route.ReviewHints(append(mutations, r.Method+" /"+strings.Join(path, "/"))...) {
		ways = append(ways, decision.Way{Kind: decision.Route, Says: hint})
	}
	return ways
}
