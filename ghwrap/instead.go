package ghwrap

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/ghargs"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/owners"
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

// typesNoIDs reports whether the command finds its node IDs by itself, as all but api do unless a flag gives one.
func (g *Gate) typesNoIDs() bool {
	givesID := slices.ContainsFunc(g.Args, func(arg string) bool { return route.Match("--{id,*-id}{,=*}", arg) })
	return !g.handBuilt() && !givesID
}

// instead says how this command writes to the checkout's repository in place of foreign. It offers that only
// where gh picked the repository, and the write would mean the same in another: there, number 1 is something else.
func (g *Gate) instead(c *gate.Case, foreign Name) []decision.Way {
	if _, confersOwner := c.Scope.Owner(); !confersOwner || foreign.Repo == "" {
		return nil
	}
	own := c.Scope.Origin.String()
	group, name := g.commandWords()
	hasPlaceholder := slices.ContainsFunc(g.Args, func(arg string) bool { return strings.Contains(arg, "{owner}") })
	var routes []decision.Way
	if group == "api" {
		routes = gate.Routes(c.Write)
	}
	switch {
	case isNumbered(c) || g.picksRepository(c.Caller.Environ):
		return routes
	case route.Match(takesRepoFlag, group+"/"+name) && !g.namesOutsideFlag(foreign) && !namesAnother(c, foreign):
		return []decision.Way{decision.Run("This flag picks the checkout's own repository instead", "-R", own)}
	case group == "api" && hasPlaceholder:
		return []decision.Way{{
			Says:    "This variable makes {owner} and {repo} the checkout's own",
			Command: "GH_REPO=" + printable.Command(own),
		}}
	}
	return append(decision.Advise("The checkout's own repository is "+own+"."), routes...)
}

// picksRepository reports whether -R or GH_REPO says which repository is meant.
func (g *Gate) picksRepository(environ []string) bool {
	isFlag := func(arg string) bool {
		return strings.HasPrefix(arg, "-R") || arg == "--repo" || strings.HasPrefix(arg, "--repo=")
	}
	isVariable := func(setting string) bool { return strings.HasPrefix(setting, "GH_REPO=") && setting != "GH_REPO=" }
	return slices.ContainsFunc(g.Args, isFlag) || slices.ContainsFunc(environ, isVariable)
}

// The types of node that a new issue, pull request or discussion names, and that gh finds by name in any repository.
var foundByName = []string{"", "Repository", "Label", "Milestone", "DiscussionCategory", "Ref"}

// isNumbered reports whether the write names something by a number or an ID that holds only in its own repository.
func isNumbered(c *gate.Case) bool {
	const rootLength = 3 // repos/OWNER/REPO
	if len(c.Write.Path) > rootLength && slices.ContainsFunc(c.Write.Path[rootLength:], write.IsNumber) {
		return true
	}
	return slices.ContainsFunc(c.Write.Targets(), func(target owners.Target) bool {
		place := c.Facts.Places[target]
		isFoundByID := place.Name.Repo != "" && !slices.Contains(foundByName, place.Type)
		return place.Number != 0 || isFoundByID
	})
}

// namesOutsideFlag reports whether an argument that -R does not replace, such as a link, names the repository.
func (g *Gate) namesOutsideFlag(foreign Name) bool {
	for _, arg := range g.Args {
		if name, err := repo.Parse(arg, foreign.Host); err == nil && name.Covers(foreign) {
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
