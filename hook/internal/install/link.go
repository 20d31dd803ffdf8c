package install

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/safegh/safegh/hook/internal/ghlink"
	"github.com/safegh/safegh/hook/internal/settings"
	"github.com/safegh/safegh/internal/contain"
	"github.com/safegh/safegh/internal/program"
)

// A linker has an agent run script, which puts the gh link on PATH. It returns what keeps it from that, if anything.
type linker func(j *job, script string) (obstacle string)

// linkByHook is the linker of an agent whose hook does it all at a session's start.
func linkByHook(*job, string) string { return "" }

func (j *job) linkScript() *settings.File {
	if j.Project {
		return j.File(ghlink.Script(j.Name, j.Checkout))
	}
	return j.File(ghlink.Script(j.Name, ""))
}

// addLink records the user's choice. An earlier --no-link stands.
func (j *job) addLink() {
	if j.setup.link == nil {
		return
	}
	if j.Project && j.setup.unlinkProject != nil {
		j.setup.unlinkProject(j)
		if j.NoLink || ghlink.For(j.Name, "") == ghlink.Unmade {
			j.note("Only your own settings decide whether the gh link is on its PATH, by: safegh install %s", j.Name)
		}
		return
	}
	script := j.linkScript()
	before := ghlink.In(script.Text())
	if j.NoLink || before == ghlink.Declined {
		script.SetBlock("# %s", ghlink.DeclinedScript)
		return
	}
	if ghlink.For(j.Name, "") == ghlink.Declined { // for every project too
		return
	}
	if obstacle := j.setup.link(j, script.Path); obstacle != "" {
		j.note("The gh that its scripts run is not checked: %s.", obstacle)
		return
	}
	script.SetBlock("# %s", ghlink.WantedScript())
	if before == ghlink.Unmade {
		j.note("A link to safegh goes first on its shell's PATH as gh, which checks scripts too. --no-link leaves it out.")
	}
}

// madeLink is there if install made the link. One that the user made is theirs, and outlasts uninstall.
func madeLink() string { return filepath.Join(program.LinkDir(), ".installed") }

// settleLink makes the link while any install wants it, and removes it after the last.
func settleLink(safegh string) error {
	if !ghlink.AnyWanted() {
		return removeLink()
	}
	_, absent := os.Lstat(contain.GhLink())
	if err := contain.PointGhLink(safegh); err != nil || absent == nil {
		return err
	}
	return os.WriteFile(madeLink(), nil, 0o600)
}

func removeLink() error {
	err := os.Remove(madeLink())
	if err == nil {
		err = os.Remove(contain.GhLink())
		for _, dir := range []string{program.LinkDir(), ghlink.Dir(), filepath.Dir(ghlink.Dir())} {
			_ = os.Remove(dir) // one that is in use stays
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// CanLink reports whether the agent has a way to put the gh link on its shell's PATH.
func (a Agent) CanLink() bool { return a.setup.link != nil }

// LinkGap says what keeps the agent from running the target's script for the link,
// and whether its settings lack something that an install would add.
func (a Agent) LinkGap(t Target) (obstacle string, isDue bool) {
	j := &job{Agent: a, Target: t, Plan: new(settings.Plan)}
	obstacle = a.setup.link(j, j.linkScript().Path)
	return obstacle, len(j.Changes()) > 0
}
