package install

import (
	"fmt"
	"maps"
	"slices"

	"github.com/google/shlex"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/settings"
	"github.com/safegh/safegh/internal/printable"
)

func init() { setups[&agents.Kimi] = &kimiSetup }

var kimiSetup = setup{
	title:     "Kimi Code",
	programs:  []string{"kimi"},
	registry:  kimiHooks{},
	allow:     twinKimi,
	obstacles: kimiObstacles,
	advice:    "Restart Kimi Code.",
}

// twinKimi adds no allow rule. Kimi Code matches a whole shell line, so one would allow whatever follows a semicolon.
func twinKimi(j *job) {
	for _, list := range []string{"rules", "deny", "ask"} {
		j.twinTables(j.hookFile(), settings.Path{"permission", list}, "decision")
	}
}

// kimiHooks is the registry of one list in TOML, each of whose tables names its event.
type kimiHooks struct{}

func kimiTables(f *settings.File) []object { return object{"list": f.Get("hooks")}.Objects("list") }

func (k kimiHooks) add(j *job, f *settings.File) {
	covered := map[string]bool{}
	for _, r := range k.find(j, f) {
		f.Set(r.path.To("command"), printable.Command(j.hookCommand(r.args...)...))
		if r.partial {
			f.Set(r.path.To("matcher"), ".*")
		}
		covered[r.event] = true
	}
	for _, name := range j.eventNames() {
		words := j.hookCommand(j.Name)
		if !j.isBeforeTool(name) {
			words = append(words, name)
		}
		if !covered[name] {
			entry := object{"event": name, "command": printable.Command(words...), "timeout": timeoutSeconds}
			f.AppendTable(settings.Path{"hooks"}, entry)
		}
	}
}

func (kimiHooks) find(j *job, f *settings.File) (found []registration) {
	for i, table := range kimiTables(f) {
		r := registration{event: table.Text("event"), line: table.Text("command"), path: settings.Path{"hooks", i}}
		r.words, _ = shlex.Split(r.line) // what does not split is not ours
		r.viaSh = true
		matcher := table.Text("matcher") // a regular expression, which "*" is not
		r.partial = j.isBeforeTool(r.event) && matcher != "" && matcher != ".*"
		if r.args = j.hookArguments(r.words, r.event); r.args != nil {
			found = append(found, r)
		}
	}
	return found
}

func (k kimiHooks) remove(j *job, f *settings.File) {
	for _, r := range slices.Backward(k.find(j, f)) {
		f.Remove(r.path)
	}
}

// kimiObstacles finds an entry for whose sake Kimi Code drops the whole list.
func kimiObstacles(j *job, _ []registration) (obstacles []Obstacle) {
	f := j.hookFile()
	for i, table := range kimiTables(f) {
		if fault := kimiFault(table); fault != "" {
			obstacles = append(obstacles, Obstacle{
				Problem: fmt.Sprintf("Kimi Code runs no hook from %s, since its hook number %d %s", f.Path, i+1, fault),
				Fix:     "Correct that entry.",
			})
		}
	}
	return obstacles
}

func kimiFault(table object) string {
	const longestTimeout = 600
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if !slices.Contains([]string{"event", "matcher", "command", "timeout"}, key) {
			return fmt.Sprintf("has the unknown key %q", key)
		}
	}
	seconds, _ := table["timeout"].(int64)
	inRange := seconds >= 1 && seconds <= longestTimeout
	switch {
	case table.Text("event") == "" || table.Text("command") == "":
		return "lacks its event or its command"
	case table["timeout"] != nil && !inRange:
		return fmt.Sprintf("has a timeout that is not from 1 to %d", longestTimeout)
	}
	return ""
}
