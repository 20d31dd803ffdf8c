package rules

import (
	"context"

	"github.com/safegh/safegh/internal/ghargs"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/internal/stack"
)

// Lookups are what the rules cannot find out cheaply by themselves. The caller gives all of them, so that
// it decides what its program links. Each is called only when a rule needs the answer.
type Lookups struct {
	// Protection returns what a branch's rules on GitHub forbid, and whether all of them could be read.
	Protection func(ctx context.Context, name repo.Name, branch string) (forbids Protection, known bool)
	// Unseen returns those of the node IDs that safegh has not read lately. An empty host is gh's default.
	Unseen func(host string, ids []string) []string
	// Nodes returns what GitHub knows of them, or nil if it could not be asked.
	Nodes func(ctx context.Context, host string, ids []string) map[string]route.Node
	// IsGitHub reports whether a host is GitHub's own, or belongs to a server that gh is logged in to.
	IsGitHub func(host string) bool
	// GhAliases returns the user's gh aliases.
	GhAliases func() ghargs.Aliases
	// GhConfigDir returns the folder in which gh keeps its token.
	GhConfigDir func() string
	// GhLacks reports whether gh has no command and no extension of these words, which [ghargs.Unlisted] returned.
	GhLacks func(ctx context.Context, words []string) bool
	// Broker returns the socket of the broker that gh is connected to, or "".
	Broker func() string
	// Viewer returns the login that gh uses on a host, or "" if that is not known.
	Viewer func(ctx context.Context, host string) string
	// Repository returns what GitHub says of one, or nil if it does not say.
	Repository func(ctx context.Context, name repo.Name) *Repository
	// MergedPullRequest returns the one that ended a branch's work, or nil if none did or GitHub does not say.
	MergedPullRequest func(ctx context.Context, name repo.Name, branch string) *stack.PullRequest
	// CheckpointForm is the text that a session at its cap is asked to fill in.
	CheckpointForm string

	// SettingsFiles lists every agent's, whether or not they exist. root is the checkout's, and may be empty.
	SettingsFiles func(root string) []SettingsFile
	// CountHooks returns how many registrations of safegh's hook are in a settings file, or in a part of one.
	CountHooks func(text string) int
	// CountToolEvents returns how often such a text names an event before a tool call.
	CountToolEvents func(text string) int
	// DisablesHooks reports whether it holds an agent's switch for all hooks, turned off.
	DisablesHooks func(text string) bool
	// PrefixVariable is the setting by which Claude Code hands its shell lines to another program.
	PrefixVariable string
	// PrefixInText returns the value that a settings file gives it, and whether that is safegh-run.
	PrefixInText func(text string) (prefix string, set, contained bool)
	// Contained reports whether Claude Code's shell lines run in safegh-run in the checkout at root.
	Contained func(root string) bool
}

// answers keeps what a call has had to start a process or ask GitHub for.
type answers struct {
	lackedByGh   map[string]bool   // by command
	sharedFiles  map[string]bool   // by path
	viewers      map[string]string // by host
	repositories map[repo.Name]*Repository
}

func newAnswers() answers {
	return answers{
		lackedByGh: map[string]bool{}, sharedFiles: map[string]bool{},
		viewers: map[string]string{}, repositories: map[repo.Name]*Repository{},
	}
}

// A Repository is one on GitHub, as the login sees it.
type Repository struct {
	ForkOf  []repo.Name // its parent, and the root of its forks
	MayPush bool
}

// A Protection says what a branch's rules forbid.
type Protection struct {
	Push, Rewrite, Delete bool
}

// A SettingsFile is an agent's, in which the hook can be registered or switched off.
type SettingsFile struct {
	Path    string
	Project bool
}
