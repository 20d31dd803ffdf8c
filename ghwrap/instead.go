package ghwrap

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/ghargs"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/route"
)

// gh's writing commands that have -R, as "group/command".
const takesRepoFlag = "{{pr,issue,discussion,label,release,run,workflow,cache,secret,variable,agent-task}/*," +
	"repo/{autolink,deploy-key,rename}}"

// commandWords returns the command's group and name, either of which may be empty.
func (g *Gate) commandWords() (group, name string) {
	words := append(ghargs.Words(g.Args), "", "")
	return words[0], words[1]
}

// handBuilt reports whether the requests are the caller's own making, and not those of one of gh's commands.
func (g *Gate) handBuilt() bool {
	group, _ := g.commandWords()
	return group == "api" || group == ""
}

// instead says how this command writes to the checkout's repository in place of foreign.
func (g *Gate) instead(c *gate.Case, foreign Name) []decision.Way {
	if _, confersOwner := c.Scope.Owner(); !confersOwner || foreign.Repo == "" {
		return nil
	}
	own := c.Scope.Origin.String()
	group, name := g.commandWords()
	hasPlaceholder := slices.ContainsFunc(g.Args, func(arg string) bool { return strings.Contains(arg, "{owner}") })
	switch {
	case route.Match(takesRepoFlag, group+"/"+name) && !g.namesOutsideFlag(foreign) && !namesAnother(c, foreign):
		return []decision.Way{decision.Run("This flag picks the checkout's own repository instead", "-R", own)}
	case group == "api" && hasPlaceholder:
		return []decision.Way{{
			Says:    "This variable makes {owner} and {repo} the checkout's own",
			Command: "GH_REPO=" + printable.Command(own),
		}}
	}
	ways := decision.Advise("The checkout's own repository is " + own + ".")
	if group == "api" {
		ways = append(ways, gate.Routes(c.Write)...)
	}
	return ways
}

// namesOutsideFlag reports whether an argument that -R does not replace, such as a link, names the repository.
func (g *Gate) namesOutsideFlag(foreign Name) bool {
	for i := 1; i < len(g.Args); i++ {
		afterFlag := g.Args[i-1] == "-R" || g.Args[i-1] == "--repo"
		if name, err := repo.Parse(g.Args[i], foreign.Host); err == nil && !afterFlag && name.Covers(foreign) {
			return true
		}
	}
	return false
}

// namesAnother reports whether the write has a second repository, as a transfer or a sub-issue has.
func namesAnother(c *gate.Case, name Name) bool {
	for _, target := range c.Write.Targets() {
		if other := c.Facts.Places[target].Name; other.Repo != "" && !name.Covers(other) {
			return true
		}
	}
	return false
}
