package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/settings"
	"github.com/safegh/safegh/internal/realpath"
)

// A managedSetup says how an agent treats the administrator's settings. Where they are is in package agents.
type managedSetup struct {
	// only is the setting there by which no other hook runs, if the agent has one.
	only string
	// pin is the setting there that keeps users from switching all hooks off, if they can.
	pin settings.Path
	// needsRoot is set if the agent skips a file that somebody besides root can change.
	needsRoot bool
}

// ManagedCommand returns the line that registers the hook in the administrator's settings.
func (a Agent) ManagedCommand() string { return "sudo safegh install " + a.Name + " --managed" }

// managedFiles returns the administrator's file for the hook, and then the others that exist.
func (j *job) managedFiles() []*settings.File {
	if j.ManagedFile() == "" {
		return nil
	}
	files := []*settings.File{j.File(filepath.Join(j.Root, j.ManagedFile()))}
	for _, pattern := range j.ManagedPatterns() {
		for _, f := range j.matches(filepath.Join(j.Root, filepath.Dir(pattern)), filepath.Base(pattern)) {
			if !slices.Contains(files, f) {
				files = append(files, f)
			}
		}
	}
	return files
}

// matches returns the files in dir whose names fit pattern.
func (j *job) matches(dir, pattern string) (files []*settings.File) {
	names, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are well formed
	for _, name := range names {
		files = append(files, j.File(filepath.Join(dir, name)))
	}
	return files
}

// changeManaged carries out install or uninstall in the administrator's settings.
// It takes every agent that has them, since the administrator need not use one.
func (opts Options) changeManaged(target Target, chosen []Agent, change func(*job, *settings.File)) ([]Report, error) {
	if opts.Project {
		return nil, errors.New("the administrator's settings are not a project's")
	}
	if len(opts.Agents) == 0 {
		chosen = slices.DeleteFunc(chosen, func(a Agent) bool { return a.ManagedFile() == "" })
	}
	for _, a := range chosen {
		if a.ManagedFile() == "" {
			return nil, fmt.Errorf("%s has no administrator's settings that safegh can change; each user runs: "+
				"safegh install %s", a.Title(), a.Name)
		}
	}
	var reports []Report
	for _, a := range chosen {
		j := &job{Agent: a, Target: target, Plan: settings.NewSharedPlan(target.Root)}
		change(j, j.managedFiles()[0])
		r := Report{Title: a.Title(), Changes: j.Changes(), Problems: j.Problems(), Notes: j.notes}
		if !opts.DryRun {
			var err error
			if r.Changes, err = j.Apply(); err != nil {
				r.Problems, r.Notes = append(r.Problems, err), nil
			}
		}
		if slices.ContainsFunc(r.Problems, isForbidden) {
			r.Problems = []error{fmt.Errorf("%s: permission denied; the administrator's settings are changed as root, "+
				"with sudo, or staged in a folder of your own with --root DIR", j.managedFiles()[0].Path)}
		}
		reports = append(reports, r)
	}
	return reports, nil
}

func isForbidden(err error) bool { return errors.Is(err, fs.ErrPermission) }

// managedTarget names the programs as they will be found once root is the top of a machine's files.
func managedTarget(t Target, root string) Target {
	root = agents.Absolute("", root)
	return Target{Program: unstaged(root, t.Program), Hook: unstaged(root, t.Hook), Managed: true, Root: root}
}

func unstaged(root, path string) string {
	if path == "" {
		return ""
	}
	resolved := filepath.Join(realpath.Of(filepath.Dir(path)), filepath.Base(path))
	for _, pair := range [][2]string{{root, path}, {realpath.Of(root), resolved}} {
		if name, err := filepath.Rel(pair[0], pair[1]); err == nil && filepath.IsLocal(name) {
			return filepath.Join("/", name)
		}
	}
	return path
}

func (opts Options) managedRoot() string {
	if opts.Root == "" {
		return "/"
	}
	return opts.Root
}

func (opts Options) installManaged(own Target, chosen []Agent) ([]Report, error) {
	target := managedTarget(own, opts.managedRoot())
	reports, err := opts.changeManaged(target, chosen, (*job).addManaged)
	isStaged := target.Program != own.Program
	if cause := privateProgram(own.Program); cause != "" && !isStaged && err == nil {
		reports = append(reports, Report{Notes: []string{
			fmt.Sprintf("Other users may not be able to run %s, since %s. Their agents would then refuse every tool call. "+
				"Put safegh and safegh-hook in a folder such as /usr/local/bin, and run this again from there.",
				own.Program, cause),
		}})
	}
	return reports, err
}

func (opts Options) uninstallManaged(own Target, chosen []Agent) ([]Report, error) {
	reports, err := opts.changeManaged(managedTarget(own, opts.managedRoot()), chosen, (*job).removeManaged)
	return slices.DeleteFunc(reports, Report.isEmpty), err
}

func (r Report) isEmpty() bool { return len(r.Changes)+len(r.Problems)+len(r.Notes) == 0 }

// registryOf returns the way in which f registers hooks.
func (j *job) registryOf(f *settings.File) registry {
	if e, ok := j.setup.registry.(*entries); ok && j.Managed && filepath.Ext(f.Path) == ".toml" {
		return tomlBlock{e}
	}
	return j.setup.registry
}

func (j *job) addManaged(f *settings.File) {
	registry := j.registryOf(f)
	if len(registry.find(j, f)) > 0 {
		f.KeepNoBackup()
	}
	if registry.add(j, f); f.Err() != nil {
		return
	}
	for _, o := range j.obstacles(f, registry.find(j, f)) {
		j.note("The hook does not run yet: %s. %s", o.Problem, o.Fix)
	}
	if pin := j.setup.managed.pin; pin != nil && f.Get(pin...) == nil {
		j.note("A user can switch all hooks off, unless you set %s to true in %s.", pin, f.Path)
	}
	if info, err := os.Stat(f.Path); err == nil && info.Mode()&0o004 == 0 {
		j.note("Not every user can read %s. If it holds no secret, run chmod a+r on it.", f.Path)
	}
}

// removeManaged has no receipt to go by. A file that nobody else has edited gets its backup's bytes back.
func (j *job) removeManaged(f *settings.File) {
	found := j.registryOf(f).find(j, f)
	if f.Err() != nil {
		f.Refuse(f.Err())
	}
	if len(found) == 0 {
		return
	}
	f.KeepNoBackup()
	j.stripManaged(f)
	f.PreferBackup(func(backup *settings.File) {
		trial := &job{Agent: j.Agent, Target: j.Target, Plan: settings.Blank()} // whose notes are not shown
		trial.registryOf(backup).add(trial, backup)
		trial.stripManaged(backup)
	})
	if agents.CountHooks(f.Text()) > 0 {
		j.note("%s still calls safegh's hook, in a way that only you can remove.", f.Path)
	}
}

// stripManaged takes out the hook's entries, and what held nothing else.
func (j *job) stripManaged(f *settings.File) {
	registry := j.registryOf(f)
	found := registry.find(j, f)
	registry.remove(j, f)
	for _, r := range found {
		f.DropIfEmpty(r.path[:2])
	}
	f.DropIfEmpty(settings.Path{"hooks"})
	rest := strings.Join(strings.Fields(f.Text()), "")
	if slices.Contains([]string{"", "{}", `{"version":1}`}, rest) {
		f.Delete()
	}
}
