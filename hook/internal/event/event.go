// Package event is the neutral form of what an agent tells its hook.
// Adapters make events, and rules read nothing else.
package event

// A Kind says when an event happens.
type Kind int

// The kinds. An event that names none is BeforeTool.
const (
	BeforeTool   Kind = iota
	Prompt            // the user has sent one
	SessionStart      // or resumed
	Stop              // the agent is about to end its turn
	SessionEnd
	Other // of no interest
)

// An Event is one call of the hook.
type Event struct {
	Kind    Kind
	Agent   string // that really sent it: Cursor and Copilot also run Claude Code's entries
	Session string // may be empty
	Dir     string // absolute: where a shell command would run, or else the project
	// Channel tells apart the ways by which one tool call can reach the hook, so
	// that it is counted once. It is empty for an event that no agent sent.
	Channel string
	// Echo is set if another entry of the hook has taken this very event. It is judged, and changes nothing.
	Echo bool
	// Continued is set on a Stop that follows one at which a hook sent the agent back,
	// and on a SessionEnd after which the same process goes on with another session.
	Continued bool
	// EnvFile is set on a SessionStart if the agent runs a script, to which hooks may add, before each shell line.
	EnvFile string
	Call    Call
}

// A Call is what a tool is about to do. For a tool of no interest only Tool is set.
type Call struct {
	Tool  string   // the agent's own name for it
	Shell string   // a command line
	Reads []string // absolute paths whose content the agent would be shown
	Edits []Edit
	MCP   *MCP
}

// An Edit changes one file.
type Edit struct {
	Path string // absolute
	// Spelled is set if the path was given with "..", which the system takes after any link before it.
	Spelled string
	// New replaces Old, or all of the file if Whole is set. For a patch they hold
	// the lines that it removes and adds.
	Old, New string
	Whole    bool
	Delete   bool // the file is deleted, or moved away
}

// An MCP is a call to a tool of an MCP server.
type MCP struct {
	// Server is its name, or failing that its URL. It is empty if the
	// agent joins it to the tool's name (github_create_issue), or does not give it.
	Server string
	Launch string // the command line that started it, if the agent gives that
	Tool   string
}
