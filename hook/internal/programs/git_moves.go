package programs

import (
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/saved"
)

// GitMoves says where a run of git puts uncommitted work, from where a later command may destroy it.
type GitMoves struct {
	Stages, Unstages bool
	// Stashes is set if a stash is made, and ShiftsStashes if their numbers change.
	Stashes, StashesUntracked, ShiftsStashes bool
}

// Add notes what one more run does.
func (m *GitMoves) Add(g Git) {
	args := shell.Syntax{Flags: "-m= --message="}.Read(g.Args)
	switch g.Command {
	case "add", "stage", "mv":
		m.Stages = true
	case "reset", "restore", "rm":
		loss, _ := GitDiscards(g)
		m.Unstages = m.Unstages || (loss.Index && !loss.Files) || args.Has("--cached")
	case "stash":
		switch action := args.Operand(0); {
		case wordlist.OneOf(action, "drop pop branch store"):
			m.ShiftsStashes = true
		case !wordlist.OneOf(action, "list show apply clear create"):
			m.Stashes = true
			m.StashesUntracked = m.StashesUntracked || args.Has("-u", "--include-untracked", "-a", "--all")
		}
	}
}

// Widen returns a loss as it is after these moves, in terms of the checkout as it is before them.
func (m *GitMoves) Widen(loss saved.Loss) saved.Loss {
	if loss.Stash != "" {
		dropsOwn := m.Stashes && !m.ShiftsStashes && loss.Stash == "stash@{0}"
		switch {
		case dropsOwn:
			loss.Stash = ""
		case m.Stashes || m.ShiftsStashes:
			loss.Stash = saved.AllStashes
		}
		loss.Files, loss.Index, loss.Untracked = m.Stashes, m.Stashes, m.StashesUntracked || (m.Stashes && m.Stages)
		return loss
	}
	if m.Unstages && (loss.Files || loss.Clean != nil) {
		loss.Files, loss.Index = true, true
	}
	loss.Untracked = loss.Untracked || (m.Stages && loss.Files && loss.Index)
	return loss
}
