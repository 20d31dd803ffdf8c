package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/settings"
	"github.com/safegh/safegh/internal/guard"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/realpath"
	"github.com/safegh/safegh/internal/xdg"
)

// A sandbox is what an agent runs its commands in. safegh works there once it can write the state folder.
type sandbox struct {
	// key lists the writable folders.
	key settings.Path
	// files returns those whose lists count, and the one that an install adds to, if any.
	files func(*job) (counting []*settings.File, home *settings.File)
	// inUse reports whether the settings have commands reach GitHub from inside it.
	inUse func(*job) bool
	// more, if set, adds or notes what else safegh needs there, and lacks finds that missing.
	more  func(*job)
	lacks func(*job) []Obstacle
}

// prepareState readies the state folder for sandboxes, which can only be opened to a folder that exists.
func prepareState() error {
	if err := xdg.Separate(); err != nil {
		return fmt.Errorf("guard modes and records of installs cannot be moved to %s: %w", xdg.DataDir(), err)
	}
	_ = os.MkdirAll(xdg.StateDir(), 0o700) // the hook works without it, and doctor reports it
	return nil
}

// openSandbox lets commands in the agent's sandbox write the state folder. It does so even while the
// sandbox is off, since a flag or one checkout's settings can switch that on.
func (j *job) openSandbox() {
	box, state := j.setup.sandbox, xdg.StateDir()
	if box == nil {
		return
	}
	if j.Project {
		j.openProjectSandbox()
		return
	}
	if exposed := j.trustedIn(state); len(exposed) > 0 {
		j.note("Its sandbox is not opened to %s, since that holds %s.", state, exposed[0])
		return
	}
	_, home := box.files(j) // a checkout's list does not count, since it opens the folder only there
	if home != nil && !j.canWrite([]*settings.File{home}, state) {
		home.Include(box.key, state)
		if home.Err() == nil {
			j.note("Its sandbox may write safegh's state: %s is in %s.", state, box.key)
		}
	}
	if box.more != nil {
		box.more(j)
	}
}

// usualState is the state folder of every user who has not moved it. The agents expand the tilde.
const usualState = "~/.local/state/safegh"

// openProjectSandbox is openSandbox for a checkout, where the usual folder takes the place of one machine's.
func (j *job) openProjectSandbox() {
	box, state := j.setup.sandbox, xdg.StateDir()
	counting, home := box.files(j)
	if home != nil {
		roots := object{"list": home.Get(box.key...)}.Texts("list")
		for i, root := range slices.Backward(roots) {
			isOneMachines := root == state || strings.HasSuffix(root, usualState[1:])
			if filepath.IsAbs(root) && isOneMachines && home.Get(box.key.To(i)...) == root {
				home.Remove(box.key.To(i))
			}
		}
		home.Include(box.key, usualState)
	}
	if home != nil && !j.canWrite(counting, state) {
		j.note("Its sandbox may write %s, but your state folder is %s. Add that to %s in settings of your own.",
			usualState, state, box.key)
	}
	if box.more != nil {
		box.more(j)
	}
}

// writable returns the folders that f lets a sandbox write.
func (j *job) writable(f *settings.File) (roots []string) {
	for _, root := range (object{"list": f.Get(j.setup.sandbox.key...)}).Texts("list") {
		roots = append(roots, agents.Absolute(filepath.Dir(f.Path), root))
	}
	return roots
}

func (j *job) canWrite(files []*settings.File, path string) bool {
	holdsPath := func(root string) bool { return guard.Within(realpath.Of(path), realpath.Of(root)) }
	return slices.ContainsFunc(files, func(f *settings.File) bool {
		return slices.ContainsFunc(j.writable(f), holdsPath)
	})
}

// trustedIn returns what runs outside a sandbox, or steers what does, and could be changed by writing in root.
func (j *job) trustedIn(root string) []string {
	root = realpath.Of(root)
	trusted := []string{j.Program, j.Hook, j.Runner, xdg.DataDir(), xdg.ConfigDir(), policy.Path(), j.Home()}
	return slices.DeleteFunc(trusted, func(path string) bool {
		entry := filepath.Join(realpath.Of(filepath.Dir(path)), filepath.Base(path)) // a link can be replaced too
		exposed := guard.Within(entry, root) || guard.Within(realpath.Of(path), root)
		return path == "" || !exposed
	})
}

// SandboxFaults returns what keeps safegh from working in the agent's sandbox, or lets a command
// there change what is trusted outside it. It looks only at a sandbox that the settings put to use.
func (a Agent) SandboxFaults(t Target) (faults []Obstacle, inUse bool) {
	t.Runner, _ = runnerPath(t.Program)
	if slices.ContainsFunc(a.Installations(t), func(in Installation) bool { return !in.Project }) {
		faults, inUse = (&job{Agent: a, Target: t, Plan: new(settings.Plan)}).sandboxFaults()
	}
	if len(faults) > 0 || t.Checkout == "" {
		return faults, inUse
	}
	t.Project = true // the checkout's settings may replace the user's
	return (&job{Agent: a, Target: t, Plan: new(settings.Plan)}).sandboxFaults()
}

func (j *job) sandboxFaults() (faults []Obstacle, inUse bool) {
	box, state := j.setup.sandbox, xdg.StateDir()
	if box == nil || !box.inUse(j) {
		return nil, false
	}
	command := "Run: safegh install " + j.Name
	if j.Project {
		command += " --project"
	}
	counting, home := box.files(j)
	switch writes := j.canWrite(counting, state); {
	case writes && !xdg.Separated():
		faults = append(faults, Obstacle{"its sandbox can write " + state + ", from which guard modes are read", command})
	case !writes:
		if home == nil { // the checkout takes the user's list
			home, command = counting[0], "Run: safegh install "+j.Name
		} else if j.Project && state != agents.Absolute("", usualState) {
			command = "Add it there, or in settings of your own that count in this checkout."
		}
		problem := fmt.Sprintf("safegh cannot write in its sandbox, since %s in %s lacks %s", box.key, home.Path, state)
		faults = append(faults, Obstacle{problem, command})
	}
	for _, f := range counting {
		for _, root := range j.writable(f) {
			faults = append(faults, j.exposedBy(root, fmt.Sprintf("narrow %s in %s", box.key, f.Path))...)
		}
	}
	if j.Checkout != "" {
		faults = append(faults, j.exposedBy(j.Checkout, "start the agent in another folder")...)
	}
	if box.lacks != nil {
		faults = append(faults, box.lacks(j)...)
	}
	return append(faults, statePrograms()...), true
}

func (j *job) exposedBy(root, remedy string) (faults []Obstacle) {
	for _, path := range j.trustedIn(root) {
		faults = append(faults, Obstacle{
			Problem: fmt.Sprintf("its sandbox can write %s, and so %s, which is trusted outside it", root, path),
			Fix:     "Move that out of the folder, or " + remedy + ".",
		})
	}
	return faults
}

// statePrograms finds a part of the state folder on PATH.
func statePrograms() (faults []Obstacle) {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(dir) && guard.Within(realpath.Of(dir), realpath.Of(xdg.StateDir())) {
			faults = append(faults, Obstacle{
				Problem: "PATH has " + dir + ", in which a command in its sandbox could put a program",
				Fix:     "Take that folder off PATH, and restart the agent.",
			})
		}
	}
	return faults
}

// lastSetting returns the value at path in the last of files to have one.
func lastSetting(files []*settings.File, path ...any) any {
	for _, f := range slices.Backward(files) {
		if value := f.Get(path...); value != nil {
			return value
		}
	}
	return nil
}
