package rules

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/ghargs"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/route"
)

// A hint repeats at most this much of a command.
const maxHint = 4000

// rawWrite finds a write to GitHub that would not pass the gate.
func rawWrite(c *call) *finding {
	return first(c.local, func(cmd *shell.Command) *finding {
		if e := programs.RawGhEffect(cmd); e != programs.Reads {
			reason := fmt.Sprintf("gh %s writes to GitHub, and nothing checks its target", show(programs.GhCommand(cmd)))
			if e == programs.MayWrite {
				reason = brief(cmd) + " may write to GitHub: its command, method or query is not known until it runs"
			}
			return found(reason, c.ghHints(cmd)...)
		}
		for _, r := range programs.HTTPRequests(cmd) {
			if r.ToGitHub(c.lookups.IsGitHub) && r.Effect() != programs.Reads {
				what := fmt.Sprintf("%s would send %s %s", cmd.Name, show(r.Method), show(r.URL))
				return found(what+", and nothing checks its target",
					append(reviewHints(r), "The same request, checked: "+apiCommand(cmd, r))...)
			}
		}
		return nil
	})
}

func (c *call) ghHints(cmd *shell.Command) []string {
	var hints []string
	if strings.HasPrefix(programs.GhCommand(cmd), "api ") {
		r := programs.APIRequest(cmd)
		hints = reviewHints(r)
		if _, path, _ := r.Split(); r.Implied && !route.IsGraphQL(path) {
			hints = append(hints, "gh sends this as POST because it has fields. "+
				"If it is meant as a read, it passes with -X GET.")
		}
	}
	if _, why := ghargs.Classify(shell.Texts(cmd.Args)); why != "" {
		return append(hints, "safegh runs this command too, but not as it stands: "+why+".")
	}
	alone := strings.TrimSpace(envPrefix(cmd) + "safegh " + spell(cmd.Typed[1:]) + " " + cmd.Stdin.Source)
	var obstacle *decision.Decision
	for _, command := range []string{c.lineWithSafegh(), alone} {
		if command == "" || len(command) > maxHint {
			continue
		}
		if obstacle = c.obstacleTo(command); obstacle == nil {
			return append(hints, "The same command, checked: "+command)
		}
	}
	if obstacle != nil {
		hints = append(hints, "safegh takes the same arguments, but "+obstacle.Rule+" would then apply: "+obstacle.Reason)
		return append(hints, obstacle.Hints...)
	}
	outline := "safegh " + show(programs.GhCommand(cmd)) + " …"
	return append(hints, "The same command passes with safegh in place of gh: "+outline)
}

// envPrefix keeps the variables by which the line picks gh's target.
func envPrefix(cmd *shell.Command) string {
	prefix := ""
	for _, name := range []string{"GH_HOST", "GH_REPO"} {
		if value, _ := cmd.Env(name); value != "" && !strings.Contains(value, shell.Unknown) {
			prefix += name + "=" + printable.Command(value) + " "
		}
	}
	return prefix
}

// lineWithSafegh returns the whole line with safegh in place of each gh that
// writes, or "" if one of those is not simply a word of the line.
func (c *call) lineWithSafegh() string {
	line, lengths := c.Call.Shell, map[int]int{}
	if len(line) > maxHint {
		return ""
	}
	for _, cmd := range c.local {
		if programs.RawGhEffect(cmd) != programs.Reads {
			program := cmd.Typed[0]
			isNested := program.Offset == 0
			splitFromOne := len(cmd.Typed) > 1 && cmd.Typed[1].Offset == program.Offset // as by CMD="gh pr close"; $CMD
			if isNested || splitFromOne {
				return ""
			}
			lengths[program.Offset-1] = len(program.Source)
		}
	}
	for _, start := range slices.Backward(slices.Sorted(maps.Keys(lengths))) {
		line = line[:start] + "safegh" + line[start+lengths[start]:]
	}
	return strings.TrimSpace(line)
}

// obstacleTo returns the rule on safegh's own commands that would stop a suggested one.
func (c *call) obstacleTo(command string) *decision.Decision {
	e := c.Event
	e.Call.Shell = command
	suggested, err := newCall(c.ctx, e, c.surroundings)
	if err != nil {
		return nil
	}
	onSafegh := []rule{
		{decision.SelfGrant, selfGrant},
		{decision.BodyExpansion, bodyExpansion},
		{decision.DiscardedOutput, discardedOutput},
		{decision.BypassFlag, bypassFlag},
	}
	for _, r := range onSafegh {
		if d := suggested.apply(r); d != nil && d.Verdict == decision.Deny {
			return d
		}
	}
	return nil
}

// reviewHints names the command that does a hand-built review job with no ID.
func reviewHints(r programs.Request) []string {
	mutations, _ := r.Mutations()
	_, path, _ := r.Split()
	return route.ReviewHints(append(mutations, r.Method+" /"+strings.Join(path, "/"))...)
}

// apiCommand spells another client's request as `safegh api`.
func apiCommand(cmd *shell.Command, r programs.Request) string {
	host, path, _ := r.Split()
	endpoint := r.URL
	if host == "api.github.com" {
		_, query, _ := strings.Cut(r.URL, "?")
		endpoint = strings.TrimSuffix(strings.Join(path, "/")+"?"+query, "?")
	}
	command := show(printable.Command("safegh", "api", "-X", r.Method)) + " " + printable.Command(endpoint)
	switch {
	case len(r.Files) > 0:
		return strings.TrimSpace(command + " " + printable.Command("--input", r.Files[0]) + " " + cmd.Stdin.Source)
	case len(r.Body) > maxHint:
		return command + " --input FILE"
	case r.Body != "" && (json.Valid([]byte(r.Body)) || !r.Data[0].Known()):
		return command + " --input - <<<" + spell(r.Data[:1])
	}
	for _, field := range r.Data[:min(len(r.Data), 20)] {
		if key, value, raw := strings.Cut(field.Text, ":="); raw {
			command += " -F " + spell([]shell.Word{field.With(key + "=" + value)})
		} else {
			command += " -f " + spell([]shell.Word{field})
		}
	}
	return command
}
