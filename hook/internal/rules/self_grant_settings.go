package rules

import (
	"github.com/safegh/safegh/internal/realpath"
	"github.com/safegh/safegh/internal/textfile"
)

// changesAgentSettings finds a change by which an agent would stop calling the hook, or safegh-run.
func (c *call) changesAgentSettings() *finding {
	for _, file := range c.lookups.SettingsFiles(c.root) {
		fileArea := c.area(file.Path)
		for _, ch := range c.changes() {
			switch {
			case !c.paths.touches(ch, fileArea):
			case c.removesHook(ch, file):
				return found("this would take safegh's hook out of "+file.Path+", or rewrite that file unseen",
					userDecides+".", "An edit with a file tool passes if it leaves the hook's entry as it is.")
			case c.dropsPrefix(ch, file):
				return found("this change to "+file.Path+" would take Claude Code's shell lines out of safegh-run",
					userDecides+".", "An edit with a file tool passes if it leaves "+c.lookups.PrefixVariable+" as it is.")
			}
		}
	}
	return nil
}

// removesHook reports whether a change takes the hook out of a settings file, or makes it idle.
func (c *call) removesHook(ch change, file SettingsFile) bool {
	countHooks := c.lookups.CountHooks
	text, err := textfile.ReadFile(file.Path)
	holdsHook := countHooks(string(text)) > 0

	// What a shell command leaves in the file cannot be known.
	if ch.edit == nil || ch.removes {
		// The hook is running, so a user's file that cannot be read may be what registers it.
		mayHoldHook := err != nil && !file.Project && c.paths.Same(ch.path, file.Path)
		return holdsHook || mayHoldHook || c.lookups.DisablesHooks(ch.text)
	}

	before, after, _ := ch.texts()
	deletesIt := countHooks(after) < countHooks(before)
	// Under another event's name the entry is still there, and sees no tool call.
	movesIt := holdsHook && c.lookups.CountToolEvents(after) < c.lookups.CountToolEvents(before)
	disablesIt := c.lookups.DisablesHooks(after) && !c.lookups.DisablesHooks(before)
	return deletesIt || movesIt || disablesIt
}

// A shellPrefix is what one text says of the program that Claude Code hands its shell lines to.
type shellPrefix struct {
	value     string
	set       bool
	contained bool // it is safegh-run
}

func (c *call) prefixIn(text string) (p shellPrefix) {
	p.value, p.set, p.contained = c.lookups.PrefixInText(text)
	return p
}

// dropsPrefix reports whether a change removes the prefix of install --contain, or hides it behind a checkout's.
func (c *call) dropsPrefix(ch change, file SettingsFile) bool {
	oldText, newText, known := ch.texts()
	if !known || ch.removes { // a removal may be of a folder above the file
		oldText, newText = realpath.Text(file.Path), ch.text
	}
	before, after := c.prefixIn(oldText), c.prefixIn(newText)
	switch {
	case after.contained:
		return false
	case before.contained:
		return true
	}
	// A checkout's setting wins over the user's, so a new one there displaces safegh-run without touching it.
	setsAnother := after.set && after != before
	return file.Project && setsAnother && c.lookups.Contained(c.root)
}
