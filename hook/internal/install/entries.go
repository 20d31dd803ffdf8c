package install

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/settings"
	"github.com/safegh/safegh/internal/hookline"
	"github.com/safegh/safegh/internal/program"
)

// A handler is an entry that runs a command. Each agent knows some of the fields.
type handler struct {
	Type            string `json:"type,omitempty"`
	Name            string `json:"name,omitempty"`
	Command         string `json:"command,omitempty"`
	Bash            string `json:"bash,omitempty"`
	Timeout         int    `json:"timeout,omitempty"`
	TimeoutSec      int    `json:"timeoutSec,omitempty"`
	OnFailure       string `json:"onFailure,omitempty"`
	SnakeFailClosed bool   `json:"fail_closed,omitempty"`
	CamelFailClosed bool   `json:"failClosed,omitempty"`
}

// entries is the registry of a file that has a list for each event under "hooks".
type entries struct {
	handler    handler // without its command
	inBash     bool    // the command goes in Bash
	noShell    bool    // the agent splits the command into words itself
	noStar     bool    // the matcher "*" matches no tool, since it is no regular expression
	grouped    bool    // a list holds groups, each with "hooks" of its own
	versioned  bool    // the file needs "version": 1
	positional bool    // the agent's approvals go by place in the list
	endTimeout int     // the most that the agent allows at the end of a session, if it has a limit
}

func (e *entries) commandKey() string {
	if e.inBash {
		return "bash"
	}
	return "command"
}

// add appends what is missing. An entry that is there keeps its place and the user's tuning.
func (e *entries) add(j *job, f *settings.File) {
	if e.versioned {
		f.Header("version", 1)
	}
	covered := map[string]bool{}
	for _, r := range e.find(j, f) {
		e.point(j, f, r)
		if j.isBeforeTool(r.event) {
			e.failClosed(f, r)
		}
		if owner, alone := e.owner(f, r); r.partial && alone {
			f.Set(owner.To("matcher"), ".*")
			r.partial = false
		}
		covered[r.event] = covered[r.event] || !r.partial
	}
	for _, name := range j.eventNames() {
		if !covered[name] {
			f.Append(settings.Path{"hooks", name}, e.entry(j, name))
		}
	}
}

// point makes an entry run the target's hook, in the form that it has. A checkout's needs a shell.
func (e *entries) point(j *job, f *settings.File, r registration) {
	if j.Project && f.Get(r.path.To("args")...) != nil {
		f.Remove(r.path.To("args"))
	}
	if f.Get(r.path.To("args")...) == nil {
		f.Set(r.path.To(e.commandKey()), j.hookLine(r.event, r.args...))
		return
	}
	words := j.hookCommand(r.args...)
	f.Set(r.path.To(e.commandKey()), words[0])
	if !slices.Equal(r.words[1:], words[1:]) {
		f.Set(r.path.To("args"), words[1:])
	}
}

// failClosed gives an entry the agent's switch for that, unless the user has set it.
func (e *entries) failClosed(f *settings.File, r registration) {
	h, _ := f.Get(r.path...).(map[string]any)
	switch {
	case object(h).Value("onFailure", "fail_closed", "failClosed") != nil:
	case e.handler.OnFailure != "":
		f.Set(r.path.To("onFailure"), e.handler.OnFailure)
	case e.handler.SnakeFailClosed:
		f.Set(r.path.To("fail_closed"), true)
	case e.handler.CamelFailClosed:
		f.Set(r.path.To("failClosed"), true)
	}
}

func (e *entries) entry(j *job, name string) any {
	h, args := e.handler, []string{j.Name}
	if !j.isBeforeTool(name) {
		// Only a tool call is blocked on a failure. The name tells the hook so even if it cannot read the event.
		h.OnFailure, h.SnakeFailClosed, h.CamelFailClosed = "", false, false
		args = append(args, name)
	}
	if e.endTimeout > 0 && slices.Contains(j.Events[event.SessionEnd], name) {
		h.Timeout = e.endTimeout
	}
	if e.inBash {
		h.Bash = j.hookLine(name, args...)
	} else {
		h.Command = j.hookLine(name, args...)
	}
	if e.grouped {
		return object{"hooks": []handler{h}}
	}
	return h
}

// owner returns the element of the event's list that holds r and its matcher, and whether it holds no other handler.
func (e *entries) owner(f *settings.File, r registration) (path settings.Path, alone bool) {
	path = r.path[:3]
	return path, !e.grouped || f.Get(path.To("hooks", 1)...) == nil
}

func (e *entries) find(j *job, f *settings.File) []registration {
	var found []registration
	lists, _ := f.Get("hooks").(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		for i, element := range object(lists).Objects(name) {
			handlers := []object{element}
			if e.grouped {
				handlers = element.Objects("hooks")
			}
			for k, h := range handlers {
				r := registration{event: name, line: h.Text(e.commandKey()), path: settings.Path{"hooks", name, i}}
				if e.grouped {
					r.path = r.path.To("hooks", k)
				}
				if h["args"] != nil {
					r.words = h.Texts(e.commandKey(), "args")
				} else {
					r.words, r.viaSh = wordsOf(r.line), !e.noShell
				}
				r.partial = j.isBeforeTool(name) && !e.matchesAll(element.Text("matcher"))
				if r.args = j.hookArguments(r.words, name); r.args != nil {
					found = append(found, r)
				}
			}
		}
	}
	return found
}

// wordsOf returns the program that line runs, and its arguments.
func wordsOf(line string) []string {
	if args := hookline.Arguments(line); args != nil {
		return hookCommand(program.Hook, args...)
	}
	words, _ := shlex.Split(line) // what does not split is not ours
	return words
}

func (e *entries) matchesAll(matcher string) bool {
	if matcher == "*" {
		return !e.noStar
	}
	return matcher == "" || matcher == ".*"
}

// hookArguments returns the hook's own arguments if words run this agent's hook for an event, and nothing else.
func (j *job) hookArguments(words []string, name string) []string {
	if len(words) == 0 {
		return nil
	}
	if isOwn := words[0] == j.Program || strings.HasPrefix(filepath.Base(words[0]), "safegh"); !isOwn {
		return nil
	}
	for _, args := range [][]string{{j.Name}, {j.Name, name}} {
		if slices.Equal(words, hookCommand(words[0], args...)) {
			return args
		}
	}
	return nil
}

func (e *entries) remove(j *job, f *settings.File) {
	shifted := false
	for _, r := range slices.Backward(e.find(j, f)) {
		path, alone := e.owner(f, r)
		if !alone {
			path = r.path
		}
		f.Remove(path)
		if f.Get(path...) != nil {
			shifted = true
		}
	}
	if shifted && e.positional {
		j.note("%s approves hooks by their place in the file, so those that followed safegh's need approval again.",
			j.Title())
	}
}
