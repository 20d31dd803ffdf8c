package install

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/loose"
	"github.com/safegh/safegh/hook/internal/settings"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/program"
)

// pluginStart is how each plugin starts: with its config, and the function that calls the hook.
//
//go:embed plugin.js
var pluginStart string

// plugin is the registry of an agent that has no command hooks, but loads JavaScript.
type plugin struct{ agent, body string }

type pluginConfig struct {
	Program string   `json:"program"`
	Timeout int      `json:"timeout"`
	Events  []string `json:"events"`
	// Lines is set in a checkout, and holds the shell line for each event.
	Lines map[string]string `json:"lines,omitempty"`
}

const (
	pluginConfigStart = "const config = "
	pluginConfigBlank = "{/* filled in by safegh install */}"
	// firstPlugin is the digest of the source of OpenCode's plugin that neither greets nor links gh.
	// It still guards in full.
	firstPlugin = "42f6e31e74a615af8d053e0dc40323c225369040cd728c2c73a0cfd33cee48a1"
)

// isFirstPlugin reports whether block holds that plugin, unchanged.
func (c pluginConfig) isFirstPlugin(block string) bool {
	var source string
	for line := range strings.Lines(block) {
		isMarkerOrHeading := strings.HasPrefix(line, "// safegh: ") || line == fmt.Sprintf(pluginHeading, "opencode")
		if !isMarkerOrHeading {
			source += line
		}
	}
	source = strings.Replace(source, string(loose.Marshal(c)), pluginConfigBlank, 1)
	source = strings.Replace(source, `["opencode", `, `["hook", "opencode", `, 1)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(source))) == firstPlugin
}

// pluginHeading is for people, and for agents.CountHooks.
const pluginHeading = "// Runs `safegh hook %s` before every tool call.\n"

func (p plugin) source(c pluginConfig) string {
	source := strings.Replace(pluginStart, "AGENT", p.agent, 1) + "\n" + p.body
	source = strings.Replace(source, pluginConfigBlank, string(loose.Marshal(c)), 1)
	switch {
	case c.Lines != nil:
		const byShell = `"/bin/sh", ["-c", config.lines[name]]`
		byProgram := fmt.Sprintf(`config.program, ["hook", %q, name]`, p.agent)
		source = strings.Replace(source, byProgram, byShell, 1)
	case filepath.Base(c.Program) == program.Hook:
		source = strings.Replace(source, `["hook", `, `[`, 1)
	}
	return fmt.Sprintf(pluginHeading, p.agent) + source
}

func (p plugin) add(j *job, f *settings.File) {
	// The plugin is written anew, and must keep the sweep of an earlier install.
	sweeps := func(r registration) bool { return slices.Contains(j.Events[event.SessionEnd], r.event) }
	j.Contain = j.Contain || slices.ContainsFunc(p.find(j, f), sweeps)
	if f.Block() == "" && strings.TrimSpace(f.Text()) != "" {
		f.Refuse(errors.New("safegh did not write this plugin; it can be installed once the file has another name"))
	}
	config := pluginConfig{Program: cmp.Or(j.Hook, j.Program), Timeout: timeoutSeconds * 1000, Events: j.eventNames()}
	if j.Project {
		config.Program, config.Lines = "safegh", map[string]string{}
		for _, name := range config.Events {
			config.Lines[name] = j.hookLine(name, j.Name, name)
		}
	}
	f.SetBlock("// %s", p.source(config))
}

func (p plugin) find(j *job, f *settings.File) []registration {
	var config pluginConfig
	_, rest, _ := strings.Cut(f.Block(), pluginConfigStart)
	if json.NewDecoder(strings.NewReader(rest)).Decode(&config) != nil {
		return nil
	}
	var found []registration
	for _, name := range config.Events {
		words := hookCommand(config.Program, j.Name, name)
		found = append(found, registration{
			event: name, words: words, line: cmp.Or(config.Lines[name], printable.Command(words...)),
			viaSh:   config.Lines != nil,
			partial: !strings.Contains(f.Block(), p.source(config)) && !config.isFirstPlugin(f.Block()),
		})
	}
	return found
}

// remove has nothing to do, since undoing a file removes its block.
func (plugin) remove(*job, *settings.File) {}
