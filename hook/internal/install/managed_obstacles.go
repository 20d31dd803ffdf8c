package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/safegh/safegh/hook/internal/settings"
	"github.com/safegh/safegh/internal/realpath"
	"github.com/safegh/safegh/internal/xdg"
)

// managedOnly finds the administrator's setting that drops the hooks of users and projects.
func (j *job) managedOnly() (obstacles []Obstacle) {
	if j.Managed || j.setup.managed.only == "" {
		return nil
	}
	for _, o := range switchedOff(j.managedFiles(), true, j.setup.managed.only) {
		obstacles = append(obstacles, j.needsManaged(o.Problem))
	}
	return obstacles
}

func (j *job) needsManaged(cause string) Obstacle {
	return Obstacle{
		Problem: cause + ", so only the administrator's hooks run",
		Fix:     "Have the administrator run: " + j.ManagedCommand(),
	}
}

// Switches returns the settings that would keep a hook of the user's from running, for an agent that has none.
func (a Agent) Switches(t Target) []Obstacle {
	if a.ManagedFile() == "" {
		return nil
	}
	j := &job{Agent: a, Target: t, Plan: new(settings.Plan)}
	return j.switches(nil)
}

// privateProgram says why the program at path is not for all users, or returns "".
func privateProgram(path string) string {
	for _, spelling := range []string{path, realpath.Of(path)} {
		for _, home := range []string{xdg.Home(), "/home", "/Users", "/root"} {
			if strings.HasPrefix(spelling, home+"/") {
				return "it is in somebody's home folder"
			}
		}
		for step := spelling; step != filepath.Dir(step); step = filepath.Dir(step) {
			if info, err := os.Stat(step); err == nil && info.Mode()&0o001 == 0 {
				return step + " is closed to them"
			}
		}
	}
	return ""
}

// Private says why other users cannot run what the administrator's settings register, or returns "".
func (in Installation) Private() string {
	for _, r := range in.found {
		if cause := privateProgram(r.words[0]); in.Managed && cause != "" {
			return fmt.Sprintf("other users may not be able to run %s, since %s", r.words[0], cause)
		}
	}
	return ""
}

// notRootsAlone finds an administrator's file that the agent distrusts. A staged one gets its owner later.
func (j *job) notRootsAlone(f *settings.File) []Obstacle {
	isStaged := j.Root != "" && j.Root != "/"
	if !j.setup.managed.needsRoot || isStaged || !slices.Contains(j.managedFiles(), f) || f.Text() == "" {
		return nil
	}
	for _, path := range []string{f.Path, filepath.Dir(f.Path)} {
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		if info.Sys().(*syscall.Stat_t).Uid != 0 || info.Mode()&0o022 != 0 {
			return []Obstacle{{
				Problem: fmt.Sprintf("%s ignores all of %s because not only root can change %s", j.Title(), f.Path, path),
				Fix:     "Have the administrator run chown root and chmod go-w on it.",
			}}
		}
	}
	return nil
}
