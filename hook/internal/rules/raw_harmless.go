package rules

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/ghargs"
)

// Some commands look like raw writes and are none: gh has no such command, or a broker checks them.

const (
	// ghPlaces are the variables by which gh finds its socket, its aliases and its extensions.
	ghPlaces = "HOME GH_CONFIG_DIR XDG_CONFIG_HOME XDG_DATA_HOME"
	// Each question starts gh, so a line gets only so many.
	maxQuestionsToGh = 4
)

// isHarmlessGh reports whether a run of gh that would count as a write can make none unchecked.
func (c *call) isHarmlessGh(cmd *shell.Command) bool {
	if cmd.Name != "gh" || cmd.Wraps || setsAny(cmd, ghPlaces) {
		return false
	}
	if words := ghargs.Unlisted(shell.Texts(cmd.Args)); words != nil {
		return c.ghLacks(words) && !c.changesGh()
	}
	// An extension can have a client of its own.
	runsExtension := programs.GhCommand(cmd) == "extension exec"
	return !runsExtension && c.lookups.Broker() != "" && !pointsGhElsewhere(cmd) && !c.changesGh()
}

func (c *call) ghLacks(words []string) bool {
	name := strings.Join(words, " ")
	if strings.Contains(name, shell.Unknown) || isPattern(name) || programs.IsSafeghOwn(words) {
		return false
	}
	if _, asked := c.lackedByGh[name]; !asked && len(c.lackedByGh) < maxQuestionsToGh {
		c.lackedByGh[name] = c.lookups.GhLacks(c.ctx, words)
	}
	return c.lackedByGh[name]
}

func setsAny(cmd *shell.Command, variables string) bool {
	return slices.ContainsFunc(strings.Fields(variables), func(name string) bool {
		_, changed := cmd.Env(name)
		return changed
	})
}

func pointsGhElsewhere(cmd *shell.Command) bool {
	args := programs.GhFlags(cmd)
	return setsAny(cmd, "GH_HOST "+tokenVariables) || args.Has("--hostname") || programs.SendsOwnLogin(args)
}

// findGhChange reports whether the line changes gh's set-up, or whose it is, so that what is on disk says nothing.
func (c *call) findGhChange() bool {
	if slices.ContainsFunc(c.local, programs.SetsUpGh) {
		return true
	}
	return slices.ContainsFunc(c.changes(), func(ch change) bool {
		return c.paths.touches(ch, c.area(c.lookups.GhConfigDir()))
	})
}

// goesToBroker reports whether cmd is curl on the socket of the broker that the user is connected to.
func (c *call) goesToBroker(cmd *shell.Command) bool {
	socket := programs.CurlSocket(cmd)
	if socket == "" {
		return false
	}
	broker := c.lookups.Broker()
	return broker != "" && c.paths.Same(c.paths.target(cmd.Path(socket)), c.paths.target(broker))
}
