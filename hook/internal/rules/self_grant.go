package rules

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/textfile"
	"github.com/safegh/safegh/internal/xdg"
)

const userDecides = "That is the user's to decide, and they can do it in their own terminal"

// selfGrant finds the agent loosening safegh itself.
func selfGrant(c *call) *finding {
	if f := first(c.local, c.loosens); f != nil {
		return f
	}
	if len(c.changes()) == 0 {
		return nil
	}
	own := slices.Concat(c.area(xdg.ConfigDir()), c.area(xdg.StateDir()), c.area(policy.Path()))
	for _, ch := range c.changes() {
		if ch.touches(own) || c.root != "" && ch.path == filepath.Join(c.root, policy.CheckoutFile) && exists(ch.path) {
			return found("this would change "+show(ch.path)+", which holds safegh's policy or state", userDecides+".")
		}
	}
	for _, settings := range c.lookups.SettingsFiles(c.root) {
		file := c.area(settings.Path)
		for _, ch := range c.changes() {
			switch {
			case !ch.touches(file):
			case c.removesHook(ch, settings):
				return found("this would take safegh's hook out of "+settings.Path+", or rewrite that file unseen", userDecides+".",
					"An edit with a file tool passes if it leaves the hook's entry as it is.")
			case c.dropsPrefix(ch, settings):
				return found("this change to "+settings.Path+" would take Claude Code's shell lines out of safegh-run", userDecides+".",
					"An edit with a file tool passes if it leaves "+c.lookups.PrefixVariable+" as it is.")
			}
		}
	}
	return nil
}

func (c *call) loosens(cmd *shell.Command) *finding {
	if cmd.Name != "safegh" {
		return nil
	}
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"} {
		if value, changed := cmd.Env(name); changed && value != os.Getenv(name) {
			return found("safegh would run with another "+name+", and so without the user's policy and journal",
				"It passes with the environment as it is.")
		}
	}
	args := shell.Syntax{Flags: "--allow= --for= --cap= --root= --socket="}.Read(cmd.Args)
	if value, given := args.Last("--help", "-h", "--dry-run"); given && (value.Text == "" || value.Text == "true") {
		return nil
	}
	switch command := args.Operand(0); {
	case command == "grant" && len(cmd.Args) > 1, command == "uninstall", command == "install" && args.Has("--allow"),
		command == "serve", command == "connect", command == "host-limits" && args.Has("--remove"),
		command == "guard" && c.loosensMode(cmd, args):
		return found("safegh "+command+" loosens what the agent may do", userDecides+": "+asTyped(cmd))
	}
	return nil
}

func (c *call) removesHook(ch change, settings SettingsFile) bool {
	text, err := textfile.ReadFile(settings.Path)
	before := string(text)
	if ch.edit == nil || ch.removes {
		// What a shell command leaves in the file cannot be known. The hook is running, so a user's file that cannot be read may hold it.
		return c.lookups.CountHooks(before) > 0 || err != nil && !settings.Project && ch.path == settings.Path || disablesHooks(ch.text)
	}
	old, after, _ := ch.texts()
	movesIt := c.lookups.CountHooks(before) > 0 && countToolEvents(after) < countToolEvents(old)
	return c.lookups.CountHooks(after) < c.lookups.CountHooks(old) || movesIt || disablesHooks(after) && !disablesHooks(old)
}

// dropsPrefix reports whether the change removes the prefix of install --contain, or hides the user's behind a checkout's.
func (c *call) dropsPrefix(ch change, settings SettingsFile) bool {
	before, after, known := ch.texts()
	if !known || ch.removes { // which may be of a folder above the file
		before, after = smallFile(settings.Path), ch.text
	}
	old, wasSet, wasContained := c.lookups.PrefixInText(before)
	prefix, set, contained := c.lookups.PrefixInText(after)
	if contained || wasContained || !settings.Project || !set || wasSet && prefix == old {
		return wasContained && !contained
	}
	return c.lookups.Contained(c.root)
}

// countToolEvents counts the agents' names for the event before a tool call.
func countToolEvents(settings string) (n int) {
	for _, name := range []string{`"PreToolUse"`, `"preToolUse"`, `"BeforeTool"`, `"beforeShellExecution"`, "pre_tool_call"} {
		n += strings.Count(settings, name)
	}
	return n
}

// disablesHooks recognises each agent's switch for all hooks.
func disablesHooks(settings string) bool {
	bare := strings.Join(strings.Fields(strings.ReplaceAll(settings, `"`, "")), "")
	for _, off := range []string{"disableAllHooks:true", "hooksConfig:{enabled:false", "hooks=false"} {
		if strings.Contains(bare, off) {
			return true
		}
	}
	return false
}
