package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/settings"
)

// A job is the work on one agent for one target.
type job struct {
	Agent
	Target
	*settings.Plan
	notes []string
	twins []Twin // that it has added
}

func (j *job) note(format string, args ...any) {
	j.notes = append(j.notes, fmt.Sprintf(format, args...))
}

func (j *job) userFile(name string) *settings.File { return j.File(agents.Absolute(j.Home(), name)) }

// file returns the one in the agent's home, or the one in the checkout if the target is that.
func (j *job) file(user, project string) *settings.File {
	if j.Project {
		return j.File(filepath.Join(j.Checkout, project))
	}
	return j.userFile(user)
}

// layers returns files of the user's and of the checkout's, named as in UserFiles and ProjectFiles.
func (j *job) layers(user, project []string) []*settings.File {
	var files []*settings.File
	for _, name := range user {
		files = append(files, j.userFile(name))
	}
	for _, name := range project {
		if j.Checkout != "" {
			files = append(files, j.File(filepath.Join(j.Checkout, name)))
		}
	}
	return files
}

// candidates returns the target's files in which safegh can edit a registration.
func (j *job) candidates() []*settings.File {
	switch {
	case j.Managed:
		return j.managedFiles()
	case !j.Project:
		return j.layers(j.UserFiles[:1], nil)
	case j.setup.localFile != "":
		return j.layers(nil, []string{j.ProjectFiles[0], j.setup.localFile})
	}
	return j.layers(nil, j.ProjectFiles[:1])
}

// hookFiles returns the candidates that name the hook, or else the one in which it goes.
func (j *job) hookFiles() []*settings.File {
	files := slices.DeleteFunc(j.candidates(), func(f *settings.File) bool {
		// One that cannot be read is worth naming if it may hold the hook.
		mayHoldHook := strings.Contains(f.Text(), "safegh") && (len(j.setup.registry.find(j, f)) > 0 || f.Err() != nil)
		return !mayHoldHook
	})
	if len(files) > 0 {
		return files
	}
	return j.candidates()[:1]
}

func (j *job) hookFile() *settings.File { return j.hookFiles()[0] }

// eventNames returns the agent's names for the kinds to register.
func (j *job) eventNames() []string {
	var names []string
	for _, kind := range installedKinds {
		names = append(names, j.Events[kind]...)
	}
	if j.Contain {
		names = append(names, j.Events[event.SessionEnd]...)
	}
	return names
}

func (j *job) isBeforeTool(name string) bool {
	return slices.Contains(j.Events[event.BeforeTool], name)
}

// prefixes returns how the allowed command lines start. The wide one is added to
// the others, so that a later install without it finds nothing to change.
func (j *job) prefixes() []string {
	var prefixes []string
	for _, command := range allowedCommands {
		prefixes = append(prefixes, "safegh "+command)
	}
	if j.AllowAll {
		prefixes = append(prefixes, "safegh")
	}
	return prefixes
}
