package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/loose"
	"github.com/safegh/safegh/hook/internal/settings"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/hookline"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/program"
)

// An Installation is the hook as one of an agent's files registers it.
type Installation struct {
	File    string
	Project bool
	Managed bool
	Err     error    // why the file cannot be read; then the rest is unset
	Missing []string // the events that it does not cover in full
	// Obstacles keep the agent from running it.
	Obstacles []Obstacle

	job   *job
	found []registration
}

// Installations looks for the hook in the administrator's settings, the user's and the checkout's.
func (a Agent) Installations(t Target) []Installation {
	managed, user, project := t, t, t
	managed.Managed, managed.Project, user.Project, project.Project = true, false, false, true
	var targets []Target
	if a.ManagedFile() != "" {
		targets = append(targets, managed)
	}
	targets = append(targets, user)
	if t.Checkout != "" && a.hasProjects() {
		targets = append(targets, project)
	}
	var installations []Installation
	for _, t := range targets {
		j := &job{Agent: a, Target: t, Plan: new(settings.Plan)}
		for _, file := range j.hookFiles() {
			in := Installation{File: file.Path, Project: t.Project, job: j, found: a.setup.registry.find(j, file)}
			in.Managed = t.Managed
			if in.Err = file.Err(); len(in.found) > 0 {
				in.Obstacles = j.obstacles(file, in.found)
				in.Missing = slices.DeleteFunc(j.eventNames(), func(name string) bool {
					covers := func(r registration) bool { return r.event == name && !r.partial }
					return slices.ContainsFunc(in.found, covers)
				})
			}
			if in.Err != nil || len(in.found) > 0 {
				installations = append(installations, in)
			}
		}
	}
	return installations
}

// Try gives a test event to each command that is registered for tool calls, and
// returns an error unless all deny it in the agent's words.
func (in Installation) Try(ctx context.Context) error {
	err := errors.New("no command is registered for tool calls")
	for _, r := range in.found {
		if in.job.isBeforeTool(r.event) {
			if err = in.job.try(ctx, r); err != nil {
				break
			}
		}
	}
	return err
}

func (j *job) try(ctx context.Context, r registration) error {
	// Anyone can ship a checkout's settings, and doctor runs without a prompt.
	isOwn := slices.Contains([]string{j.Program, cmp.Or(j.Hook, j.Program), "safegh", program.Hook}, r.words[0])
	isPlain := !r.viaSh || r.line == printable.Command(r.words...)
	if args := hookline.Arguments(r.line); args != nil { // the rest of the line is the checkout's, and is not run
		r.line, r.viaSh, isPlain = hookline.Launcher(args...), true, true
	}
	if j.Project && (!isOwn || !isPlain) {
		return fmt.Errorf("the checkout registers another program than this safegh, so it was not run: %s", r.line)
	}
	words := slices.Clone(r.words)
	if r.viaSh {
		words = []string{"sh", "-c", r.line}
	} else if strings.HasPrefix(words[0], "~/") {
		words[0] = agents.Absolute("", words[0])
	}
	// No policy lifts self-grant, so the answer does not depend on the user's rules.
	payload := loose.Marshal(object{
		"hook_event_name": j.Events[event.BeforeTool][0], "session_id": agents.DoctorSession,
		"permission_mode": "default",
		"tool_name":       "Bash", "tool_input": object{"command": "safegh uninstall"},
	})
	ctx, cancel := context.WithTimeout(ctx, timeoutSeconds*time.Second)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = strings.NewReader(string(payload)), &stderr, time.Second
	out, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("%s failed (%w) %s", r.line, err, printable.Excerpt(stderr.String(), 200))
	}
	quotedRefusal := regexp.MustCompile(`"safegh: refused \(` + decision.SelfGrant + `\)(?:\\.|[^"\\])*"`)
	reason, _ := strconv.Unquote(string(quotedRefusal.Find(out)))
	got, _ := loose.Decode(out)
	want, _ := loose.Decode(j.Denial(reason))
	if reason == "" || !reflect.DeepEqual(got, want) {
		return fmt.Errorf("%s did not deny a test event; it answered %q", r.line, printable.Excerpt(string(out), 200))
	}
	return nil
}

// A ShellPrefix is how an agent's settings hand shell lines to safegh-run.
type ShellPrefix struct {
	File     string
	Project  bool
	Program  string
	HiddenBy string // a later file that sets another prefix
	// StopsServers is set if the agent cannot start stdio MCP servers under it.
	StopsServers bool
	Renewable    bool // another install would write one under which it can
}

// CanContain reports whether the agent has a setting that hands its shell lines to safegh-run.
func (a Agent) CanContain() bool { return a.setup.shellPrefix != nil }

// ShellPrefix returns the setting that does so, for an agent that can contain.
func (a Agent) ShellPrefix(t Target) (prefix ShellPrefix, found bool) {
	return a.setup.shellPrefix(&job{Agent: a, Target: t, Plan: new(settings.Plan)})
}
