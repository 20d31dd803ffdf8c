package decision

import "github.com/safegh/safegh/internal/printable"

// A Way is one way on from a decision. It stays a value until it is shown, so
// that whoever passes a decision along can pick and address its ways by their kind.
type Way struct {
	Kind WayKind `json:",omitempty"`
	// Says is the whole sentence, or the part that leads up to Command.
	Says string
	// Command is a whole shell line.
	Command string `json:",omitempty"`
}

// A WayKind says who can take a way, and when it applies.
type WayKind string

// The kinds of way.
const (
	Advice       WayKind = ""              // the caller can take it
	Route        WayKind = "route"         // a safegh command that does the job of a hand-built request
	AutoMerge    WayKind = "auto-merge"    // the same merge, once the pull request is ready
	Mutation     WayKind = "mutation"      // the same mutation, spelled so that it passes
	Grant        WayKind = "grant"         // the user can take it, at a terminal
	BrokersGrant WayKind = "brokers-grant" // only the broker's user can
)

// Advise returns each sentence as a way.
func Advise(sentences ...string) []Way {
	ways := make([]Way, len(sentences))
	for i, sentence := range sentences {
		ways[i] = Way{Says: sentence}
	}
	return ways
}

// Run returns the way that a command is. Its words are quoted for the shell.
func Run(says string, words ...string) Way {
	return Way{Says: says, Command: printable.Command(words...)}
}

// ByGrant returns the way that `safegh grant` with args opens, such as "The user can allow it".
func ByGrant(says string, args ...string) Way {
	way := Run(says, append([]string{"safegh", "grant"}, args...)...)
	way.Kind = Grant
	return way
}

// String words the way as a hint.
func (w Way) String() string {
	sentence := w.Says
	switch w.Kind {
	case Grant:
		sentence += ", at a terminal"
	case BrokersGrant:
		sentence += ", at a terminal, as the broker's user"
	}
	if w.Command == "" {
		return sentence
	}
	return sentence + ": " + w.Command
}
